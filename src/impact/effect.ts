// What a change does to one column, to one table, and to whatever reads them.
import type { Location } from '../base/problem.js';

export const verdicts = ['loud', 'silent', 'unknown', 'unaffected'] as const;
export type Verdict = (typeof verdicts)[number];

/** Published in JSON, and described in docs/impact.md. */
export type Cause =
  | 'named'
  | 'clash'
  | 'union'
  | 'type'
  | 'cast'
  | 'lenient-cast'
  | 'else'
  | 'case'
  | 'coalesce'
  // HAVING, QUALIFY, EXCEPT and INTERSECT too. What it drops goes no further, so nothing below fails on that value.
  | 'filter'
  | 'join'
  // DISTINCT and PIVOT too.
  | 'group'
  | 'order'
  | 'aggregate'
  | 'comparison'
  | 'star'
  | 'config'
  | 'contract'
  | 'test'
  | 'carried'
  | 'upstream'
  | 'data'
  | 'unanalysed';

export interface Site {
  readonly verdict: Exclude<Verdict, 'unaffected'>;
  readonly cause: Cause;
  readonly message: string;
  /** An offset in the model's SQL, or a way to find the place in a YAML file. */
  readonly at?: number | (() => Location);
  /** With no `at`: the table through which the change arrives. */
  readonly via?: string;
}

const siteOf =
  (verdict: Site['verdict']) =>
  (cause: Cause, message: string, at?: Site['at']): Site => ({ verdict, cause, message, at });
export const loud = siteOf('loud');
export const silent = siteOf('silent');
export const unknown = siteOf('unknown');

export const verdictOf = (sites: readonly Site[]): Verdict =>
  verdicts.find((verdict) => sites.some((site) => site.verdict === verdict)) ?? 'unaffected';

/** From the one that outweighs all others. */
const effectKinds = [
  // The column no longer exists. Only `*` gets past this.
  'gone',
  // Computing it raises an error on some rows.
  'raises',
  'retyped',
  // Its type is wider, and some values need the room.
  'wider',
  // Any value may differ, or be null.
  'differs',
  // Any value may differ, but the same rows are null.
  'shifted',
  // The next three say exactly what some rows now hold: null, a value never seen before, or an old one.
  'nulls',
  'new-value',
  'moved',
  'unknown',
] as const;

export interface Effect {
  readonly kind: (typeof effectKinds)[number];
  /** For `new-value` and `moved`, where it is known. */
  readonly value?: string;
  /** Set when only this field inside the column changes. */
  readonly path?: string;
  /** The name under which the model at hand reads the changed column, and where it first does. */
  readonly name: string;
  readonly at?: number;
  /** The places in that model that did harm on the way. */
  readonly sites: readonly Site[];
}

export const isExact = ({ kind }: Effect): boolean =>
  kind === 'nulls' || kind === 'new-value' || kind === 'moved';

export const isTypeEffect = ({ kind }: Effect): boolean => kind === 'retyped' || kind === 'wider';

export const keepsNulls = (effect: Effect): boolean =>
  isTypeEffect(effect) || effect.kind === 'shifted' || effect.kind === 'new-value';

export const became = (effect: Effect, kind: Effect['kind'], ...sites: Site[]): Effect => ({
  ...effect,
  kind,
  sites: [...effect.sites, ...sites],
});

/** The effect on a value that could not be followed. */
export const unseen = (name: string, message: string, at?: number): Effect => ({
  kind: 'unknown',
  name,
  sites: [unknown('unanalysed', message, at)],
});

/** The effect on a value that may come from any of several. */
export function combined(all: readonly (Effect | undefined)[]): Effect | undefined {
  const effects = all.filter((effect) => effect !== undefined);
  const rank = ({ kind }: Effect) => effectKinds.indexOf(kind);
  const [top, second] = effects.sort((a, b) => rank(a) - rank(b));
  if (!top || !second) return top;
  const isMixed =
    rank(top) > effectKinds.indexOf('differs') &&
    effects.some(({ kind, value }) => kind !== top.kind || value !== top.value);
  return {
    ...top,
    kind: isMixed ? 'differs' : top.kind,
    sites: [...new Set(effects.flatMap(({ sites }) => sites))],
  };
}

/** What the readers of a table meet. */
export interface Outcome {
  /** Only the affected ones, in lower case. */
  readonly columns: ReadonlyMap<string, Effect>;
  /** The name of a column that it gains. */
  readonly gains?: string;
  /** Set when it may have other rows, or when nothing can be said of any column. */
  readonly rows?: 'differ' | 'unknown';
  /** The model whose failure keeps it from being built or read. */
  readonly failure?: string;
}

export interface Judged {
  readonly sites: readonly Site[];
  readonly outcome: Outcome;
}

export const hasNewColumns = ({ columns, gains }: Outcome): boolean =>
  columns.size > 0 || gains !== undefined;

export const isChanged = (outcome: Outcome): boolean =>
  hasNewColumns(outcome) || (outcome.rows ?? outcome.failure) !== undefined;

/** What follows from the state of the tables that something reads, whichever columns it takes. */
export function inherited(parents: readonly (readonly [name: string, Outcome])[]): Judged {
  const [failing, differing, unseen] = [
    parents.find(([, { failure }]) => failure),
    ...(['differ', 'unknown'] as const).map((kind) => parents.find(([, { rows }]) => rows === kind)),
  ];
  const failure = failing?.[1].failure;
  const sites = [
    failing && { ...loud('upstream', `It depends on ${failure ?? ''}, which fails.`), via: failing[0] },
    differing && { ...silent('upstream', `It reads ${differing[0]}, whose rows change.`), via: differing[0] },
    unseen && {
      ...unknown('upstream', `It reads ${unseen[0]}, for which the outcome is unknown.`),
      via: unseen[0],
    },
  ].filter((site) => site !== undefined);
  const rows = differing ? 'differ' : unseen ? 'unknown' : undefined;
  return { sites, outcome: { columns: new Map(), rows, failure } };
}
