// The checks of one column: what its cells expect, as terms for each kind of check.
import { weakMemo } from '../../base/collections.js';
import { acceptedValues, liveCells, recordedCells } from '../../contract/grid/cells.js';
import type { Bounds, Cell, Column, Era } from '../../contract/grid/grid.js';
import type { CheckName } from '../../contract/grid/names.js';
import { type ColumnType, isNumber, typeText } from '../../contract/values/column-type.js';
import { plainDecimal } from '../../contract/values/decimal.js';
import type { Dialect } from '../../dialects/dialect.js';
import { asDouble } from '../../dialects/double.js';
import { typedLiteral } from '../../dialects/literal.js';
import { allOf, anyOf, isNotIn, TRUE } from '../../sql/conditions.js';
import { type Sql, verbatim } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { outputType } from '../../views/cell.js';
import { isFallible } from '../../views/column-items.js';
import { helper, type TableContext } from '../../views/context.js';
import { byId, finishedEraTest } from '../../views/era.js';
import { strayWatches } from '../../views/stray.js';
import type { Check, Definition, Terms } from '../check.js';
import {
  anyDecimal,
  boundsText,
  byExpectation,
  type Expectation,
  expectations,
  outside,
} from '../expectations.js';
import { sentence } from '../violation.js';
import { type BoundTerms, brokenRows, distinctCount, mean, nullRate } from './definitions.js';

export function columnChecks(context: TableContext, column: Column): Check[] {
  const { dialect } = context;
  const [value, stored, twins] = [helper(column, 'value'), helper(column, 'stored'), helper(column, 'twins')];
  const fallible = isFallible(dialect, column);
  const shown = dialect.asText(value, column.type);
  const type = outputType(column);

  const check = <Name extends string>(
    name: CheckName,
    definition: Definition<Name>,
    terms: Terms<Name>,
  ): Check[] => {
    const { rows, statistics = [] } = definition.rules(dialect, terms);
    if (!rows && statistics.length === 0) return [];
    return [{ name, column, rows, statistics, madeFrom: { definition, terms } }];
  };
  const rowCheck = <T>(
    name: CheckName,
    pick: (cell: Cell) => T | undefined,
    rule: { expected: (expectation: T) => string; broken: (expectation: T) => Sql; found: Sql },
  ) => {
    const groups = expectations(column, pick);
    return check(name, brokenRows, {
      expected: byExpectation(dialect, groups, (expectation) =>
        sentence(dialect, rule.expected(expectation)),
      ),
      broken: brokenInAny(context, groups, rule.broken),
      found: rule.found,
    });
  };
  const boundedCheck = (name: 'distinct' | 'mean', of: Sql, subject: string, literal: BoundLiteral) => {
    const groups = expectations(column, (cell) => cell[name]);
    if (groups.length === 0) return [];
    const bounds = boundTerms(dialect, column, groups, subject, literal);
    return check(name, name === 'mean' ? mean : distinctCount, { value: of, ...bounds });
  };

  return [
    ...check(
      'null_rate',
      nullRate,
      nullRateTerms(context, column, sql`${fallible ? stored : value} is null`),
    ),
    ...rowCheck('accepted_values', (cell) => cell.values, {
      expected: (values) => `one of: ${values.slice(0, 20).join(', ')}${values.length > 20 ? ', ...' : ''}`,
      broken: (values) =>
        isNotIn(
          type ? value : shown,
          values.flatMap((text) => typedLiteral(dialect, type ?? { kind: 'text' }, text) ?? []),
        ),
      found: shown,
    }),
    ...(fallible && type
      ? check('parses', brokenRows, {
          expected: sentence(dialect, `a valid ${typeText(type)}`),
          broken: allOf([sql`${stored} is not null`, sql`${value} is null`]),
          found: stored,
        })
      : []),
    ...rowCheck('dual_write', (cell) => cell.dualWrite, {
      expected: (twin) => `the same value in ${twin}`,
      broken: () => sql`${twins} is not null`,
      found: twins,
    }),
    ...rowCheck('range', (cell) => cell.range, {
      expected: (range) => `a value ${boundsText(range)}`,
      broken: (range) => outside(value, range, (bound) => rangeLiteral(dialect, type, bound)),
      found: shown,
    }),
    ...boundedCheck('distinct', value, 'a count of distinct values', verbatim),
    ...boundedCheck(
      'mean',
      column.type?.kind === 'numeric' ? value : asDouble(dialect, value, column.type),
      'a mean',
      meanLimit,
    ),
  ];
}

const eraTestOf = weakMemo(finishedEraTest);

/** Whether a row breaks what its era expects. Undefined when no era expects anything. */
function brokenInAny<T>(
  context: TableContext,
  groups: readonly Expectation<T>[],
  broken: (expectation: T) => Sql,
): Sql | undefined {
  if (groups.length === 0) return undefined;
  const inEras = eraTestOf(context);
  return anyOf(
    groups.map(({ eras, everywhere, expectation }) =>
      allOf([broken(expectation), everywhere ? TRUE : inEras(eras)]),
    ),
  );
}

function nullRateTerms(context: TableContext, column: Column, isMissing: Sql) {
  const { grid, dialect } = context;
  const required = expectations(column, (cell) => cell.required || undefined);
  const rates = expectations(column, ({ nullRate: rate }) => {
    const bounds = {
      min: rate?.min === '0' ? undefined : rate?.min,
      max: rate?.max === '1' ? undefined : rate?.max,
    };
    return (bounds.min ?? bounds.max) === undefined ? undefined : bounds;
  });
  const watched =
    column.since !== undefined ||
    acceptedValues(column) !== undefined ||
    column.cells.some((cell) => cell.nullRate);
  const neverEmpty = recordedCells(column)
    .filter((cell) => watched && !cell.required && cell.nullRate?.max !== '1' && cell.nullRate?.min !== '1')
    .map((cell) => cell.era);
  return {
    required: brokenInAny(context, required, () => isMissing),
    stray: strayWatches(grid, column).length > 0 ? helper(column, 'stray') : undefined,
    missing: rates.length > 0 || neverEmpty.length > 0 ? isMissing : undefined,
    ...(rates.length > 0 &&
      boundTerms(dialect, column, rates, 'a null rate', (rate) => dialect.number(rate, anyDecimal))),
    never_empty: neverEmpty.length > 0 ? inEras(dialect, column, neverEmpty) : undefined,
  };
}

/** Figures of an unknown era are never judged. */
const inEras = (dialect: Dialect, column: Column, eras: readonly Era[]): Sql =>
  eras.length === liveCells(column).length ? sql`era is not null` : byId(dialect)(eras);

type BoundLiteral = (bound: string, side: keyof Bounds) => Sql;

function boundTerms(
  dialect: Dialect,
  column: Column,
  groups: readonly Expectation<Bounds>[],
  subject: string,
  literal: BoundLiteral,
): BoundTerms {
  const bound = (side: keyof Bounds) =>
    byExpectation(dialect, groups, ({ [side]: value }) =>
      value === undefined ? undefined : literal(value, side),
    );
  return {
    expected: byExpectation(dialect, groups, (bounds) =>
      sentence(dialect, `${subject} ${boundsText(bounds)}`),
    ),
    eras: inEras(
      dialect,
      column,
      groups.flatMap(({ eras }) => eras),
    ),
    min: bound('min'),
    max: bound('max'),
  };
}

/** A sum of doubles depends on the order of the rows, so a mean on its bound gets a billionth to spare. */
function meanLimit(bound: string, side: keyof Bounds): Sql {
  if (bound === '0') return sql`0`;
  const isTowardsZero = (side === 'min') === Number(bound) > 0;
  return isTowardsZero ? sql`${verbatim(bound)} * (1 - 1e-9)` : sql`${verbatim(bound)} * (1 + 1e-9)`;
}

function rangeLiteral(dialect: Dialect, type: ColumnType | undefined, bound: string): Sql {
  const decimal = !type || isNumber(type) ? plainDecimal(bound) : undefined;
  if (decimal !== undefined) return dialect.number(decimal, type?.kind === 'double' ? type : anyDecimal);
  return (type && typedLiteral(dialect, type, bound)) ?? dialect.looseLiteral(bound);
}
