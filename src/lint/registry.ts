import type { Rule } from './rule.js';
import { bypassesView } from './rules/bypasses-view.js';
import { categoricalCoalesce } from './rules/categorical-coalesce.js';
import { categoricalElse } from './rules/categorical-else.js';
import { defaultOverUnrecorded } from './rules/default-over-unrecorded.js';
import { incompleteCase } from './rules/incomplete-case.js';
import { lenientCast } from './rules/lenient-cast.js';
import { missingNotNull } from './rules/missing-not-null.js';
import { unusedIgnore } from './rules/unused-ignore.js';

export const rules: readonly Rule[] = [
  categoricalElse,
  categoricalCoalesce,
  defaultOverUnrecorded,
  incompleteCase,
  missingNotNull,
  bypassesView,
  lenientCast,
  unusedIgnore,
];

export const ruleIds = rules.map(({ id }) => id);
