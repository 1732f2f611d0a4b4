// For each finding, what to count in which table.
import { groupBy } from '../../base/collections.js';
import { unrecordedEras } from '../../contract/grid/cells.js';
import { partitionReadings, rowTables } from '../../contract/grid/homes.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Dialect } from '../../dialects/dialect.js';
import { erasIn } from '../../gaps/gap.js';
import { fieldOf } from '../../lineage/field.js';
import { wholePath } from '../../lineage/paths.js';
import type { LintFinding } from '../../lint/check-file.js';
import { type Claimed, claimedIn } from '../../lint/evidence/claims.js';
import type { Evidence, Read } from '../../lint/evidence/evidence.js';
import { children, type Expr } from '../../parse/syntax.js';
import { allOf, anyOf, TRUE } from '../../sql/conditions.js';
import type { Sql } from '../../sql/fragment.js';
import { type AuditedTable, labelsOf } from '../tables/audited.js';
import { ConditionWriter } from './condition-sql.js';
import { isBridge, isNullTest, questionsOfHolders, questionsOfRead, questionsOfSite } from './questions.js';
import { strayValues } from './stray-values.js';
import { labelsIn, type Start, type Trail, trailsOf } from './trail.js';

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
  readonly tables: readonly AuditedTable[];
  readonly tableOf: (node: ManifestNode) => AuditedTable | undefined;
}

const trailsFrom = ({ evidence, tableOf }: Setting, starts: readonly Start[], followsArms = false): Trail[] =>
  starts.flatMap((start) =>
    trailsOf(evidence.lineage, (node) => tableOf(node) !== undefined, start, followsArms),
  );

const parsesTime = (expr: Expr): boolean =>
  expr.kind === 'cast'
    ? /^(date|timestamp)/.test(expr.type)
    : expr.kind === 'call' &&
      /^((try|safe)_)?(strptime|(to|parse)_(date|timestamp)\w*|date(_parse)?)$/.test(expr.name);

/** The rows that meet, on some trail, all that can be tested of what is picked from it. */
function meeting(
  { dialect }: Setting,
  { source }: AuditedTable,
  trails: readonly Trail[],
  pick: (trail: Trail) => readonly Expr[],
) {
  const writer = new ConditionWriter(dialect, (expr) => {
    const { of, keys } = wholePath(expr);
    const { parsedTime } = source;
    const [text] = parsesTime(expr) ? children(expr).map(fieldOf) : [];
    if (text && parsedTime?.names.includes(text.name)) return parsedTime;
    return of.kind === 'column' && of.field?.kind === 'stored' ? source.valueOf(of.field, keys) : undefined;
  });
  const ways = trails.map((trail) => [
    source.rowsOf(trail.node),
    ...pick(trail).map((condition) => writer.condition(condition)),
  ]);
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

/** Only the dates that a model asks for narrow a gap, and another column that fills it. */
function inGap(
  setting: Setting,
  table: AuditedTable,
  trails: readonly Trail[],
  eras: readonly string[],
): Count {
  const { grid, changing } = table;
  const times = [grid.partition, ...partitionReadings(grid, grid.eras)].map(({ column }) =>
    column.toLowerCase(),
  );
  const isOfTime = (condition: Expr) => labelsIn(condition).every((label) => times.includes(label));
  const own = ({ subject, conditions }: Trail) => [
    ...(isBridge(subject) ? [isNullTest(subject)] : []),
    ...conditions.filter(isOfTime),
  ];
  // Two conditions over gaps would each excuse the other.
  const others = ({ conditions }: Trail) =>
    conditions.filter(
      (condition) => !isOfTime(condition) && !labelsIn(condition).some((label) => changing.has(label)),
    );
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
  const questions = questionsOfSite(setting.evidence.lineage, site, strays);
  return setting.tables.flatMap((table) => {
    const own = gaps.filter(({ gap }) => gap.grid === table.grid);
    if (own.length === 0) return [];
    const labels = own.flatMap(({ gap }) => labelsOf(gap.column));
    // Where a union pads the column, the subject is a constant.
    const from = (starts: readonly Start[]) =>
      trailsFrom(setting, starts, rowTables(table.grid).length > 1).filter(({ node, subject }) => {
        const read = labelsIn(subject);
        return (
          setting.tableOf(node) === table &&
          (read.length === 0 || read.some((label) => labels.includes(label)))
        );
      });
    const eras = own.flatMap(({ gap, eras: bits }) => erasIn(gap.grid, bits).map(({ id }) => id));
    const taken = taking(setting, table, from(questions.taking));
    // The analysis has found that the rows of the gap's other eras do not get here.
    const recorded = own.flatMap(({ gap }) =>
      gap.column.cells.flatMap((cell) => (cell.recorded ? cell.era.id : [])),
    );
    return taken
      ? { ...taken, eras: [...eras, ...recorded, null] }
      : inGap(setting, table, from(questions.reaching), eras);
  });
}

function countsOf(setting: Setting, starts: readonly Start[]): Count[] {
  const trails = trailsFrom(setting, starts);
  return setting.tables.flatMap(
    (table) =>
      taking(
        setting,
        table,
        trails.filter(({ node }) => setting.tableOf(node) === table),
      ) ?? [],
  );
}

/** Where no gap gets to a default, its rows were left out, if only by a filter that the count cannot repeat. */
function outsideGaps({ evidence }: Setting, read: Read, counts: Count[]): Count[] {
  if (claimedIn(evidence.gaps, read.node).some(({ site }) => site.expr === read.place.expr)) return counts;
  return counts.map((count) => {
    const { grid } = count.table;
    const labels = count.trails.flatMap(({ subject }) => labelsIn(subject));
    const gaps = grid.columns
      .filter((column) => !column.implied && labelsOf(column).some((label) => labels.includes(label)))
      .map(unrecordedEras);
    const kept = grid.eras.filter((era) => !gaps.every((eras) => eras.includes(era)));
    return gaps.length > 0 ? { ...count, eras: [...kept.map(({ id }) => id), null] } : count;
  });
}

export interface Questioned {
  readonly finding: LintFinding;
  /** None where no table can tell. */
  readonly counts: readonly Count[];
  /** The values that an ELSE gives an answer which is not theirs. */
  readonly strays: readonly string[];
  /** Set for a default over a column that is no known category: the rows that show it to be a real value. */
  readonly holders?: readonly Count[];
}

export function questioned(finding: LintFinding, setting: Setting): Questioned {
  const { claimed, read, rule } = finding;
  const strays = read && rule === 'categorical-else' ? strayValues(read, setting) : [];
  const counts = claimed
    ? gapCounts(setting, claimed, strays)
    : read
      ? outsideGaps(setting, read, countsOf(setting, questionsOfRead(read, strays)))
      : [];
  const isUnproven =
    read && rule === 'categorical-coalesce' && finding.severity === 'note' && !finding.isWeak;
  return {
    finding,
    counts,
    strays,
    holders: isUnproven ? countsOf(setting, questionsOfHolders(read)) : undefined,
  };
}
