// What the warehouse will refuse of a contract's models and tests. Only warnings: a limit may have been raised.
import { memo } from '../base/collections.js';
import type { Problem } from '../base/problem.js';
import { counted, listed } from '../base/words.js';
import type { Scope } from '../checks/check.js';
import { combinedViolations, combinedWidth, violationsOf } from '../checks/queries.js';
import type { Grid } from '../contract/grid/grid.js';
import type { Dialect } from '../dialects/dialect.js';
import type { Ceiling } from '../dialects/limits.js';
import { TRUE } from '../sql/conditions.js';
import { type Sql, word } from '../sql/fragment.js';
import type { TableContext } from '../views/context.js';
import { bareLength, compiledText } from './compiled.js';
import type { Model } from './models.js';
import type { Test } from './tests.js';

interface Built {
  readonly models: readonly [byEra: Model, ...Model[]];
  readonly tests: readonly Test[];
}

/** A model or test. dbt puts the by-era query in front of its own. */
interface Statement {
  readonly name: string;
  readonly kind: Model['materialized'] | 'test' | 'combined test';
  readonly query: () => Sql;
  readonly columns: () => number;
}

export const engineWarnings = (context: TableContext, built: Built): Problem[] => [
  ...refusedTypes(context.grid, context.dialect),
  ...passedCeilings(context, built),
];

function refusedTypes(grid: Grid, { name, refusedInViews, typeName }: Dialect): Problem[] {
  if (!refusedInViews || grid.materialized !== 'view') return [];
  return grid.columns.flatMap(({ name: column, type, at }) => {
    const native = type && String(typeName(type));
    if (!native || !refusedInViews.types.test(native)) return [];
    const message = `${column} would be ${native}, which a view on ${name} cannot have.`;
    return { code: 'type-not-in-views', at, message, help: refusedInViews.help };
  });
}

const from = word('__dbt__cte__by_era');
const scope: Scope = { from, rows: TRUE, isFullData: TRUE, isAllHistory: TRUE };

function statementsOf(context: TableContext, { models, tests }: Built): Statement[] {
  return [
    ...models.slice(1).map(({ name, materialized, query, width }): Statement => ({
      name,
      kind: materialized,
      query: () => query,
      columns: () => width,
    })),
    ...tests.map(({ name, checks, isCombined }): Statement => ({
      name,
      kind: isCombined ? 'combined test' : 'test',
      query: () =>
        isCombined ? combinedViolations(context, checks, scope) : violationsOf(context, checks[0], scope),
      columns: () => combinedWidth(checks, scope),
    })),
  ];
}

const covers = ({ of }: Ceiling, { kind }: Statement): boolean =>
  of === 'query' || kind === 'view' || (of === 'relation' && kind === 'table');

/** For what dbt adds: its comment, the header, full names, and the CREATE or the test around the query. */
const wrapping = 1500;

/** No column of a contract takes more select items than this, with its checks. */
const mostItemsEach = 40;

/** Gives the size of any statement. Only long SQL is worth compiling: the rest is taken at its longest. */
function measurer(byEra: Model): (statement: Statement, ceiling: Ceiling) => number {
  const queryOf = memo((statement: Statement) => statement.query());
  const bare = memo(bareLength);
  const compiled = memo((query: Sql) => {
    const text = compiledText(query);
    return { characters: text.length, bytes: Buffer.byteLength(text) };
  });
  return (statement, { of, most, unit }) => {
    if (unit === 'columns') return Math.max(statement.columns(), of === 'query' ? byEra.width : 0);
    const sizeOf = (query: Sql) => (bare(query) < most / 50 ? 2 * bare(query) : compiled(query)[unit]);
    return wrapping + sizeOf(byEra.query) + sizeOf(queryOf(statement));
  };
}

function passedCeilings(context: TableContext, built: Built): Problem[] {
  const { grid, dialect } = context;
  const ceilings = dialect.limits.ceilings.filter(
    ({ unit, most }) => unit !== 'columns' || grid.columns.length * mostItemsEach > most,
  );
  if (ceilings.length === 0) return [];
  const [statements, measure] = [statementsOf(context, built), measurer(built.models[0])];
  const passed = ceilings.flatMap((ceiling) => {
    const over = statements
      .filter((statement) => covers(ceiling, statement))
      .map((statement) => ({ ...statement, size: measure(statement, ceiling) }))
      .filter(({ size }) => size > ceiling.most);
    const size = over.reduce((greatest, it) => Math.max(greatest, it.size), 0);
    return over.length > 0 ? { ceiling, over, size } : [];
  });
  // One way out must do for all the limits that are passed.
  const escapes = passed.map(({ ceiling, over }) => {
    if (ceiling.of === 'view') return 'set "materialized: table", which that limit does not bind';
    return over.every(({ kind }) => kind === 'combined test')
      ? 'set "tests: separate" in erawise.yml'
      : undefined;
  });
  const parts = Math.max(...passed.map(({ ceiling, size }) => Math.ceil(size / ceiling.most)));
  const split = `Split its columns between at least ${parts} contracts on the same relation`;
  const help = escapes.includes(undefined)
    ? `${split}.`
    : `${split}, or ${listed([...new Set(escapes)].map(String))}.`;
  return passed.map(({ ceiling: { of, most, unit }, over, size }) => {
    const others =
      over.length > 1
        ? ` and ${counted(over.length - 1, 'other model or test', 'other models and tests')}`
        : '';
    const amount = unit === 'columns' ? size : Math.ceil(size / 1000) * 1000;
    const holder = of === 'relation' ? 'a view or table' : `a ${of}`;
    return {
      code: 'engine-limit',
      at: grid.at,
      message: `${over[0]?.name ?? ''}${others} would take up to ${figure(amount)} ${unit}, and ${holder} on ${dialect.name} may have ${figure(most)}.`,
      help,
    };
  });
}

const figure = (number: number): string => number.toLocaleString('en-US');
