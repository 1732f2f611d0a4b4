import * as z from 'zod';
import { words } from '../../yaml/scalars.js';
import { parsePattern } from '../values/pattern.js';

const onePattern = words.superRefine((text, context) => {
  const pattern = parsePattern(text);
  if (pattern.kind !== 'refused' || text === '') return;
  const message = `"${text}" is not a pattern: ${pattern.why}.\n${pattern.help}`;
  context.addIssue({ code: 'custom', input: text, message });
});

/** The key `pattern`, as a list. A comma in a lone one parts no items. */
export const patterns = z
  .preprocess(
    (value) => (typeof value === 'string' ? [value] : value),
    z
      .array(onePattern)
      .min(1, 'The list of patterns is empty.\nList some, or remove the key.')
      .refine(
        (list) => list.length < 2 || list.every((text) => parsePattern(text).kind !== 'number'),
        'The pattern of a number stands alone: in a list, 1,234 could be read in two ways.\nGive each era its own.',
      ),
  )
  .meta({
    loneItem: true,
    examples: ['%d/%m/%Y', '%m/%d/%Y %H:%M', '1.234,5', '1,234.5', 'epoch_s', 'epoch_ms'],
  });
