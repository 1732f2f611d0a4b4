// The checks of one column.
import { acceptedValues, groupBy, isEraDependent, liveCells, recordedCells } from '../contract/cells.js';
import { type ColumnType, isNumber, typeText } from '../contract/column-type.js';
import { plainDecimal } from '../contract/decimal.js';
import type { Bounds, Cell, Column, Era } from '../contract/grid.js';
import type { Dialect } from '../dialects/dialect.js';
import { allOf, anyOf, isNotIn } from '../dialects/layout.js';
import { typedLiteral } from '../dialects/literal.js';
import { outputType } from './cell.js';
import type { Check, RowRule, Statistic, Verdict } from './check.js';
import { isFallible } from './column-items.js';
import { helperName, type TableContext } from './context.js';
import { byId } from './era.js';
import { strayWatches } from './stray.js';

/** The smallest partition whose mean or count of distinct values says anything. */
const enoughValues = 100;

export function columnChecks(context: TableContext, column: Column): Check[] {
  const { dialect } = context;
  const value = helperName(column, 'value');
  const stored = helperName(column, 'stored');
  const twins = helperName(column, 'twins');
  const fallible = isFallible(dialect, column);
  const isMissing = `${fallible ? stored : value} is null`;
  const shown = dialect.asText(value, column.type);
  const type = outputType(column);

  const rule = <T>(
    pick: (cell: Cell) => T | undefined,
    found: string,
    judge: (expectation: T) => { broken: string; expected: string },
  ) => {
    const cases = expectations(column, pick).map(({ eras, everywhere, expectation }) => ({
      eras: everywhere ? undefined : eras,
      ...judge(expectation),
    }));
    return cases.length > 0 ? ({ cases, found } satisfies RowRule) : undefined;
  };
  const checks: Check[] = [
    {
      name: 'null_rate',
      rows: rule(
        (cell) => cell.required || undefined,
        "'no value'",
        () => ({ broken: isMissing, expected: 'a value in every row' }),
      ),
      statistics: [...strayValues(context, column), ...nullRates(dialect, column, isMissing)],
    },
    {
      name: 'accepted_values',
      rows: rule(
        (cell) => cell.values,
        shown,
        (values) => ({
          broken: isNotIn(
            type ? value : shown,
            values.flatMap((text) => typedLiteral(dialect, type ?? { kind: 'text' }, text) ?? []),
          ),
          expected: `one of: ${values.slice(0, 20).join(', ')}${values.length > 20 ? ', ...' : ''}`,
        }),
      ),
    },
    {
      name: 'parses',
      rows:
        fallible && type
          ? {
              cases: [
                {
                  broken: `${stored} is not null and ${value} is null`,
                  expected: `a valid ${typeText(type)}`,
                },
              ],
              found: stored,
            }
          : undefined,
    },
    {
      name: 'dual_write',
      rows: rule(
        (cell) => cell.dualWrite,
        twins,
        (twin) => ({ broken: `${twins} is not null`, expected: `the same value in ${twin}` }),
      ),
    },
    {
      name: 'range',
      rows: rule(
        (cell) => cell.range,
        shown,
        (range) => ({
          broken: outside(value, range, (bound) => boundLiteral(dialect, type, bound)),
          expected: `a value ${boundsText(range)}`,
        }),
      ),
    },
    { name: 'distinct', statistics: distinctCounts(dialect, column) },
    { name: 'mean', statistics: means(dialect, column) },
  ];
  return checks
    .filter(({ rows, statistics = [] }) => rows !== undefined || statistics.length > 0)
    .map((check) => ({ ...check, column }));
}

interface Expectation<T> {
  readonly eras: readonly Era[];
  /** Whether it holds whatever a row's era, so that SQL need not ask. */
  readonly everywhere: boolean;
  readonly expectation: T;
}

/** The eras that record a column, grouped by what they expect. */
function expectations<T>(column: Column, pick: (cell: Cell) => T | undefined): Expectation<T>[] {
  const picked = recordedCells(column).flatMap((cell) => {
    const expectation = pick(cell);
    return expectation === undefined ? [] : { era: cell.era, expectation };
  });
  return groupBy(picked, ({ expectation }) => JSON.stringify(expectation)).map((alike) => ({
    eras: alike.map(({ era }) => era),
    everywhere: alike.length === column.cells.length && !isEraDependent(column),
    expectation: alike[0].expectation,
  }));
}

/** Figures of an unknown era are never judged. */
const inEras = (dialect: Dialect, column: Column, eras: readonly Era[]): string =>
  eras.length === liveCells(column).length ? 'era is not null' : byId(dialect)(eras);

export function boundsText({ min, max }: Bounds): string {
  if (min === undefined) return `of at most ${max ?? ''}`;
  return max === undefined ? `of at least ${min}` : `from ${min} to ${max}`;
}

export const outside = (
  value: string,
  { min, max }: Bounds,
  literal: (bound: string, side: -1 | 1) => string = String,
): string =>
  anyOf([
    min === undefined ? 'false' : `${value} < ${literal(min, -1)}`,
    max === undefined ? 'false' : `${value} > ${literal(max, 1)}`,
  ]);

const asDouble = (dialect: Dialect, sql: string): string =>
  `cast(${sql} as ${dialect.typeName({ kind: 'double' })})`;

const anyDecimal: ColumnType = { kind: 'numeric', precision: 38, scale: 18 };

function boundLiteral(dialect: Dialect, type: ColumnType | undefined, bound: string): string {
  const decimal = !type || isNumber(type) ? plainDecimal(bound) : undefined;
  if (decimal !== undefined) return dialect.number(decimal, type?.kind === 'double' ? type : anyDecimal);
  return (type && typedLiteral(dialect, type, bound)) ?? dialect.looseLiteral(bound);
}

function strayValues({ grid }: TableContext, column: Column): Statistic[] {
  if (strayWatches(grid, column).length === 0) return [];
  const stray = helperName(column, 'stray');
  return [
    {
      measures: [
        { name: 'strays', aggregate: 'count', of: `${stray} is not null` },
        { name: 'stray', aggregate: 'min', of: stray },
      ],
      verdicts: (figure) => [
        {
          when: `not is_era and ${figure('strays')} > 0`,
          expected: 'no value: this era does not record the column',
          found: figure('stray'),
          rows: figure('strays'),
        },
      ],
    },
  ];
}

function nullRates(dialect: Dialect, column: Column, isMissing: string): Statistic[] {
  const rates = expectations(column, ({ nullRate }) => {
    const bounds = {
      min: nullRate?.min === '0' ? undefined : nullRate?.min,
      max: nullRate?.max === '1' ? undefined : nullRate?.max,
    };
    return (bounds.min ?? bounds.max) === undefined ? undefined : bounds;
  });
  const watched =
    column.since !== undefined ||
    acceptedValues(column) !== undefined ||
    column.cells.some((cell) => cell.nullRate);
  const neverEmpty = recordedCells(column)
    .filter(
      ({ required, nullRate }) => watched && !required && nullRate?.max !== '1' && nullRate?.min !== '1',
    )
    .map((cell) => cell.era);
  if (rates.length === 0 && neverEmpty.length === 0) return [];

  const verdicts = (figure: (measure: string) => string): Verdict[] => {
    const [rows, missing] = [figure('total'), figure('missing')];
    const found = `${dialect.asText(missing)} || ' of ' || ${dialect.asText(rows)} || ' rows missing'`;
    // Counts are compared, not their quotient. A small group may stray by four standard deviations, and four rows.
    const limit = (share: string, side: -1 | 1) => {
      const p = dialect.number(share, anyDecimal);
      if (share === '1') return rows;
      const slack = `case when is_era and ${rows} >= 1000 then 0 else 4 * sqrt(${asDouble(dialect, rows)} * ${p} * (1 - ${p})) + 4 end`;
      return `${rows} * ${p}\n    ${side < 0 ? '-' : '+'} ${slack}`;
    };
    return [
      ...rates.map(({ eras, expectation }) => ({
        when: allOf([inEras(dialect, column, eras), outside(missing, expectation, limit)]),
        expected: `a null rate ${boundsText(expectation)}`,
      })),
      ...(neverEmpty.length > 0
        ? [
            {
              when: allOf(['is_era', inEras(dialect, column, neverEmpty), `${missing} = ${rows}`]),
              expected: 'some value in the era',
            },
          ]
        : []),
    ].map((verdict) => ({ ...verdict, found, rows }));
  };
  const measures = [
    { name: 'total', aggregate: 'count', of: 'true' },
    { name: 'missing', aggregate: 'count', of: isMissing },
  ] as const;
  return [{ measures, verdicts }];
}

/** An era with any value is judged, and a partition with enough of them. */
const hasValues = (values: string): string => `${values} >= case when is_era then 1 else ${enoughValues} end`;

function distinctCounts(dialect: Dialect, column: Column): Statistic[] {
  const groups = expectations(column, (cell) => cell.distinct);
  if (groups.length === 0) return [];
  const value = helperName(column, 'value');
  return [
    {
      measures: [
        { name: 'filled', aggregate: 'count', of: `${value} is not null` },
        { name: 'kinds', aggregate: 'distinct', of: value },
      ],
      verdicts: (figure) =>
        groups.map(({ eras, expectation }) => ({
          when: allOf([
            inEras(dialect, column, eras),
            hasValues(figure('filled')),
            outside(figure('kinds'), expectation),
          ]),
          expected: `a count of distinct values ${boundsText(expectation)}`,
          found: dialect.asText(figure('kinds')),
          rows: figure('filled'),
        })),
    },
  ];
}

function means(dialect: Dialect, column: Column): Statistic[] {
  const groups = expectations(column, (cell) => cell.mean);
  if (groups.length === 0) return [];
  const value = helperName(column, 'value');
  // A sum of doubles depends on the order of the rows, so a mean on its bound gets a billionth to spare.
  const limit = (bound: string, side: -1 | 1) =>
    bound === '0' ? '0' : `${bound} * (1 ${side * Number(bound) < 0 ? '-' : '+'} 1e-9)`;
  return [
    {
      measures: [
        { name: 'filled', aggregate: 'count', of: `${value} is not null` },
        {
          name: 'summed',
          aggregate: 'sum',
          of: column.type?.kind === 'numeric' ? value : asDouble(dialect, value),
        },
      ],
      verdicts: (figure) => {
        const mean = `${asDouble(dialect, figure('summed'))} / nullif(${figure('filled')}, 0)`;
        return groups.map(({ eras, expectation }) => ({
          when: allOf([
            inEras(dialect, column, eras),
            hasValues(figure('filled')),
            outside(mean, expectation, limit),
          ]),
          expected: `a mean ${boundsText(expectation)}`,
          found: dialect.asText(mean),
          rows: figure('filled'),
        }));
      },
    },
  ];
}
