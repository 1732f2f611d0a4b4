// The shape of a cell's `declared`.
import * as z from 'zod';
import { flag, listOf, spelling, words } from '../../yaml/scalars.js';
import { mapping } from '../../yaml/validate.js';

const partKeys = {
  type: words.optional(),
  required: flag.optional(),
  values: listOf(spelling).optional(),
  id: words.optional(),
  aliases: listOf(spelling).optional(),
  whole: flag.optional(),
  wire: words.optional(),
  number: words.optional(),
  numbers: z.record(z.string(), words).optional(),
  oneof: words.optional(),
  default: spelling.optional(),
  implicit: flag.optional(),
  logical: spelling.optional(),
  unit: spelling.optional(),
  parameters: z.record(z.string(), spelling).optional(),
};

export const declared = mapping({
  ...partKeys,
  within: z.array(mapping(partKeys)).optional(),
  inside: z.record(z.string(), mapping(partKeys)).optional(),
});
