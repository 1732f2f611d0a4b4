import type { Acknowledgement } from '../contract/grid/grid.js';

/** What the draft acts on, and why. */
type Decision = 'variant' | 'retyped_key' | 'rename' | 'dual_write' | 'number_as_text' | 'time_as_text';

/** What the draft leaves to a person. */
type Question =
  | 'possible_rename'
  | 'possible_recode'
  | 'possible_number'
  | 'possible_time'
  | 'default_in_history'
  | 'resync'
  | 'filled_later'
  | 'unit_change'
  | 'gap'
  | 'value_change'
  | 'never_filled'
  | 'label_collision';

/** Something seen in one column. It becomes a comment above that column. */
export interface Observation {
  readonly kind: Decision | Question | 'not_examined';
  readonly message: string;
}

export const isDecision = ({ kind }: Observation): boolean =>
  ['variant', 'retyped_key', 'rename', 'dual_write', 'number_as_text', 'time_as_text'].includes(kind);

/** Damage that is already there. The draft acknowledges it, so that its tests speak only of what is new. */
export type Damage = Omit<Acknowledgement, 'column'>;
