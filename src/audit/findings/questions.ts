// For each finding, which rows of which table stand behind it.
import { groupBy } from '../../base/collections.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Dialect } from '../../dialects/dialect.js';
import { type GapEffect, wayOf } from '../../gaps/effects.js';
import { erasIn, type Site } from '../../gaps/gap.js';
import type { Place } from '../../lineage/bind/bound.js';
import { type Field, fieldsIn, referenceTo } from '../../lineage/field.js';
import { assuming, canMeet } from '../../lineage/value-test.js';
import type { LintFinding } from '../../lint/check-file.js';
import type { Claimed } from '../../lint/evidence/claims.js';
import { conditionsAround, type Evidence, type Read } from '../../lint/evidence/evidence.js';
import { flatArgs, placeOf } from '../../lint/evidence/sites.js';
import { call, children, columnsIn, conditions, conjuncts, type Expr } from '../../parse/syntax.js';
import { allOf, anyOf, TRUE } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import type { AuditedTable } from '../tables/audited.js';
import { ConditionWriter } from './condition-sql.js';
import { strayValues } from './stray-values.js';
import { type Question, type Trail, trailsOf } from './trail.js';

/** What to count in one table. */
export interface Count {
  readonly table: AuditedTable;
  /** The rows take a default, or they are in a gap. */
  readonly kind: 'take' | 'gap';
  readonly condition: Sql;
  /** For a gap: those of its rows that meet every other condition too. */
  readonly reaching?: Sql;
  /** Absent: all. */
  readonly eras?: readonly (string | null)[];
  /** Whether the rows pass a join or a condition that the count leaves out. */
  readonly isLoose: boolean;
  readonly trails: readonly Trail[];
}

export interface Setting {
  readonly dialect: Dialect;
  readonly evidence: Evidence;
  readonly tableOf: (node: ManifestNode) => AuditedTable | undefined;
}

const isNullTest = (expr: Expr) => call('is null', expr);

/** The arguments of a COALESCE that a row passes on its way to the default. */
function passedArgs({ expr }: Place): Expr[] {
  const args = expr.kind === 'coalesce' ? flatArgs(expr) : [];
  const last = args.findIndex((arg) => columnsIn(arg).length === 0 && arg.kind !== 'subquery');
  return last < 0 ? args : args.slice(0, last);
}

/** Which rows take the default of a COALESCE or the ELSE of a CASE for want of a value. Anywhere else, which have none. */
function questionsAt(place: Place, fields: readonly Field[], strays: readonly string[]): Question[] {
  const { expr } = place;
  const around = conditionsAround(place).flatMap(conjuncts);
  const passed = passedArgs(place);
  if (passed.length > 0) {
    const test = call('and', ...passed.map(isNullTest));
    return passed
      .filter((arg) => fieldsIn(arg).some((field) => fields.includes(field)))
      .map((subject) => ({ subject, test, conditions: around }));
  }
  const tests = expr.kind === 'case' ? conditions(expr) : [];
  const listed = strays.map((value): Expr => ({ kind: 'literal', type: 'string', value }));
  return fields.map((field) => {
    const subject = referenceTo(field, 0);
    const test = call(
      'or',
      isNullTest(subject),
      ...(listed.length > 0 ? [call('in', subject, ...listed)] : []),
    );
    // A null fails every plain test of itself, and leaving those out spares a scan.
    const open = tests.filter(
      (one) => !fieldsIn(one).every((other) => other === field) || !failsOnNull(one, field),
    );
    return {
      subject,
      test,
      conditions: [...around, ...open.map((one) => call('not', call('is true', one)))],
    };
  });
}

const failsOnNull = (test: Expr, field: Field): boolean => !canMeet([test], assuming(field, null));

function trailsAt(
  setting: Setting,
  node: ManifestNode,
  place: Place,
  questions: readonly Question[],
): Trail[] {
  const { evidence, tableOf } = setting;
  const isTable = (other: ManifestNode) => tableOf(other) !== undefined;
  return questions.flatMap((question) =>
    trailsOf(evidence.lineage, isTable, { ...question, node, plan: place.project.input }, place.expr),
  );
}

/** The rows that meet, on some trail, all that can be tested of what is picked from it. */
function meeting(
  { dialect }: Setting,
  table: AuditedTable,
  trails: readonly Trail[],
  pick: (trail: Trail) => readonly Expr[],
) {
  const writer = new ConditionWriter(dialect, table.lookup);
  const ways = trails.map((trail) => pick(trail).map((condition) => writer.condition(condition)));
  const tested = ways.map((way) => allOf(way.filter((condition) => condition !== undefined)));
  return {
    condition: ways.length > 0 ? anyOf(groupBy(tested, String).map(([first]) => first)) : TRUE,
    isLoose: ways.length === 0 || ways.flat().includes(undefined),
  };
}

/** Undefined where the default is over something that the table alone does not tell. */
function taking(setting: Setting, table: AuditedTable, trails: readonly Trail[]): Count | undefined {
  if (meeting(setting, table, trails, ({ test }) => [test]).isLoose) return undefined;
  return {
    table,
    kind: 'take',
    trails,
    ...meeting(setting, table, trails, (trail) => [trail.test, ...trail.conditions]),
  };
}

export const coalescesIn = (expr: Expr): Expr[] =>
  expr.kind === 'coalesce' ? [expr] : children(expr).flatMap(coalescesIn);

function inGap(
  setting: Setting,
  table: AuditedTable,
  trails: readonly Trail[],
  eras: readonly string[],
): Count {
  const { grid } = table;
  const namesIn = (expr: Expr) => fieldsIn(expr).map(({ name }) => name);
  const isOfTime = (condition: Expr) =>
    namesIn(condition).every((name) => name === grid.partition.column.toLowerCase());
  // Two conditions over gaps would each excuse the other.
  const isOverGap = (field: Field) =>
    field.kind === 'stored' &&
    setting.evidence.gaps.effectsIn(field.node).some(({ column }) => column === field.name);
  const own = ({ subject, conditions: all }: Trail) => [
    ...(subject.kind === 'coalesce' && subject.args.every((arg) => fieldsIn(arg).length > 0)
      ? [isNullTest(subject)]
      : []),
    ...all.filter(isOfTime),
  ];
  const others = (trail: Trail) =>
    trail.conditions.filter((condition) => !isOfTime(condition) && !fieldsIn(condition).some(isOverGap));
  const { condition: reaching, isLoose } = meeting(setting, table, trails, (trail) => [
    ...own(trail),
    ...others(trail),
  ]);
  return {
    table,
    kind: 'gap',
    trails,
    eras,
    condition: meeting(setting, table, trails, own).condition,
    reaching,
    isLoose,
  };
}

function gapCounts(setting: Setting, { site, gaps }: Claimed, strays: readonly string[]): Count[] {
  const analysis = setting.evidence.lineage.analysis(site.node);
  const places = analysis?.kind === 'analysed' ? analysis.places : [];
  const place =
    placeOf(site, places) ?? places.find(({ expr }) => expr.kind === 'column' && expr.at === site.at);
  const takes = place !== undefined && takesValue(site);
  const fields = [
    ...new Set(
      !place
        ? []
        : place.expr.kind === 'case'
          ? conditions(place.expr).flatMap(fieldsIn)
          : fieldsIn(place.expr),
    ),
  ];
  const plain = fields
    .map((field) => referenceTo(field, 0))
    .map((subject) => ({
      subject,
      test: subject,
      conditions: place ? conditionsAround(place).flatMap(conjuncts) : [],
    }));
  return groupBy(gaps, ({ gap }) => gap.grid.name).flatMap((own) => {
    const starts = own.flatMap(({ via }) => wayOf(via).slice(0, 1));
    const table = [...starts.map(({ node }) => node), ...homeNodes(setting, own[0])]
      .map(setting.tableOf)
      .find(Boolean);
    if (!table) return [];
    const from = (questions: readonly Question[]) =>
      (place ? trailsAt(setting, site.node, place, questions) : []).filter(({ node, subject }) =>
        starts.some(
          (start) =>
            start.node === node && fieldsIn(subject).some(({ name }) => name === start.column?.toLowerCase()),
        ),
      );
    const eras = [
      ...new Set(own.flatMap(({ gap, eras: bits }) => erasIn(gap.grid, bits).map(({ id }) => id))),
    ];
    const taken = takes ? taking(setting, table, from(questionsAt(place, fields, strays))) : undefined;
    // The analysis has found that the rows of the gap's other eras do not get here.
    const recorded = own[0].gap.column.cells.filter((cell) => cell.recorded).map(({ era }) => era.id);
    return taken
      ? { ...taken, eras: [...eras, ...recorded, null] }
      : inGap(setting, table, from(plain), eras);
  });
}

const takesValue = ({ kind }: Site): boolean => kind === 'default' || kind === 'else';

const homeNodes = ({ evidence }: Setting, { gap }: GapEffect): ManifestNode[] =>
  [...evidence.lineage.generated].flatMap(([node, { grid }]) => (grid === gap.grid ? [node] : []));

function readCounts(setting: Setting, { node, place, field }: Read, strays: readonly string[]): Count[] {
  const trails = trailsAt(setting, node, place, questionsAt(place, [field], strays));
  return groupBy(trails, (trail) => setting.tableOf(trail.node)?.grid.name ?? '').flatMap((own) => {
    const table = setting.tableOf(own[0].node);
    return (table && taking(setting, table, own)) ?? [];
  });
}

export interface Questioned {
  readonly finding: LintFinding;
  /** None where no table can tell. */
  readonly counts: readonly Count[];
  /** The values that an ELSE gives an answer which is not theirs. */
  readonly strays: readonly string[];
}

export function questioned(finding: LintFinding, setting: Setting): Questioned {
  const { claimed, read, rule } = finding;
  const strays = read && rule === 'categorical-else' ? strayValues(read, setting) : [];
  const counts = claimed
    ? gapCounts(setting, claimed, strays)
    : read
      ? readCounts(setting, read, strays)
      : [];
  return { finding, counts, strays };
}
