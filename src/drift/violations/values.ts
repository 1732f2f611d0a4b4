// Why a column holds values that it should not: new ones, and unparseable ones.
import { groupBy, sum } from '../../base/collections.js';
import { quoted } from '../../base/display.js';
import { keysText } from '../../contract/edit.js';
import { recordedCells } from '../../contract/grid/cells.js';
import type { Cell, Column } from '../../contract/grid/grid.js';
import { isNumber } from '../../contract/values/column-type.js';
import { plainDecimal } from '../../contract/values/decimal.js';
import { patternText } from '../../contract/values/pattern.js';
import { isAlsoAWord, isPlaceholder } from '../../profile/columns/placeholders.js';
import { findRecodes, towardsOlder, valuesOf } from '../../profile/columns/recodes.js';
import { pick } from '../../profile/statistics.js';
import { outputType } from '../../views/cell.js';
import type { IsProposed } from '../changes/column-changes.js';
import { describes, setCells } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import { longestOffendingValue, type OffendingValue } from '../evidence/violations.js';
import { eraText, examples } from '../wording.js';
import type { ColumnIncident, Explanation } from './incident.js';
import { spellingRemedy } from './spellings.js';

const mostNewValues = 10;

const folded = (value: string): string => value.toLowerCase().replaceAll(/[\s_-]/g, '');

function offendingIn({ offendingValues }: Evidence, { violations }: ColumnIncident): OffendingValue[] {
  const [{ check, column }] = violations;
  const places = new Set(violations.map(({ era, partition }) => JSON.stringify([era, partition])));
  const all = offendingValues.filter((it) => it.check === check && it.column === column);
  return all.filter(({ era, partition }) => places.has(JSON.stringify([era, partition])));
}

/** The incident's offending values, each with where it was seen. Undefined when they are too many to name. */
export function offenders(evidence: Evidence, incident: ColumnIncident) {
  const own = offendingIn(evidence, incident);
  const groups = groupBy(own, ({ found }) => found);
  const isWhole = ({ isCut, found }: OffendingValue) => !isCut && found.length < longestOffendingValue;
  if (groups.length === 0 || groups.length > mostNewValues || !own.every(isWhole)) return undefined;
  return groups.map((alike) => ({
    value: alike[0].found,
    extent: evidence.history.extentAt(alike),
    rows: sum(alike.map(({ rows }) => rows)),
  }));
}

type Offender = NonNullable<ReturnType<typeof offenders>>[number];

/** Whether a cell is in the first era that held the value, or a later one. */
const onwards = ({ cells }: Column, { extent }: Offender) => {
  const first = Math.max(
    0,
    cells.findIndex(({ era }) => era.id === extent.eras[0]),
  );
  const ids = cells.slice(first).map(({ era }) => era.id);
  return (cell: Cell) => ids.includes(cell.era.id);
};

function placeholder(column: Column, seen: Offender): Explanation {
  const applies = onwards(column, seen);
  const step = setCells(column.name, (cell) =>
    applies(cell) ? { null_if: [...cell.nullIf, seen.value] } : undefined,
  );
  return {
    ...seen,
    kind: 'placeholder',
    message: `${column.name} holds ${quoted(seen.value)}.`,
    cause: 'A writer that had no value sent a placeholder.',
    edit: describes('Read it as missing.', [step], 'cells'),
  };
}

function unacceptedValue(column: Column, seen: Offender, isProposed: IsProposed): Explanation {
  const { value, extent } = seen;
  const [name, shown, applies] = [column.name, quoted(value), onwards(column, seen)];
  const cells = recordedCells(column);
  const own = cells.filter(({ era }) => extent.eras.includes(era.id));
  const accepting = cells.filter((cell) => cell.values?.includes(value));
  if (accepting.length > 0 && !own.every(({ era }) => isProposed(era))) {
    return {
      ...seen,
      kind: 'value_out_of_era',
      message: `${name} holds ${shown}, which belongs to ${eraText(accepting.map(({ era }) => era.id))}.`,
      cause: accepting.every(applies)
        ? 'The value did not exist yet: old rows were updated in place, or loaded late by a newer writer.'
        : 'The value was retired: an old writer is still running, or old rows were replayed.',
      repair: `Correct the rows. If they are right, add it to "values" in ${eraText(extent.eras)}.`,
    };
  }
  if (isPlaceholder(value) && !isAlsoAWord(value)) return placeholder(column, seen);
  const usual = own[0]?.values?.find((other) => folded(other) === folded(value));
  // In a number, a sign is no mere spelling.
  if (usual !== undefined && plainDecimal(value) === undefined) {
    const step = setCells(name, (cell) =>
      applies(cell) ? { map: new Map([...cell.map, [value, usual]]) } : undefined,
    );
    return {
      ...seen,
      kind: 'respelled_value',
      message: `${name} holds ${shown}, which is not an accepted value.`,
      cause: `A writer spells ${quoted(usual)} another way.`,
      edit: describes(`Read it as ${quoted(usual)}.`, [step], 'cells'),
    };
  }
  const step = setCells(name, (cell) =>
    cell.values && applies(cell) ? { values: [...new Set([...cell.values, value])] } : undefined,
  );
  return {
    ...seen,
    kind: 'new_value',
    message: `${name} has a new value, ${shown}.`,
    cause:
      'The producer added it. A CASE with an ELSE puts it in the wrong group, and one without makes it null.',
    edit: describes('Add it to the accepted values.', [step]),
  };
}

/** New values that took the place of old ones are one question. Its edit only accepts them: a map is never guessed. */
function withRecodes(
  { history }: Evidence,
  { read }: ColumnIncident,
  explained: Explanation[],
): Explanation[] {
  const { name } = read.column;
  const order = recordedCells(read.column).flatMap(({ era }) => history.inEra(era.id));
  const series = pick(read.valueCounts ?? [], order);
  return findRecodes([name], series).reduce((all, recode) => {
    const [, newer] = valuesOf(recode);
    const own = all.filter(({ kind, value = '' }) => kind === 'new_value' && newer.includes(value));
    if (own.length === 0) return all;
    const question: Explanation = {
      kind: 'possible_recode',
      value: own[0]?.value,
      extent: history.extentOf(order.filter((_, at) => own.some(({ value = '' }) => series[at]?.has(value)))),
      rows: sum(own.map(({ rows = 0 }) => rows)),
      message: `Was ${name} recoded? ${recode.evidence}.`,
      cause: 'The producer may have renamed its values. A filter on the old ones then matches no new row.',
      repair: `If so, add ${keysText({ map: towardsOlder(recode) })} to the column, and leave the new values out of "values".`,
      edit: describes(
        'Accept them as values of their own.',
        own.flatMap(({ edit }) => edit?.steps ?? []),
      ),
    };
    return [...all.filter((it) => !own.includes(it)), question];
  }, explained);
}

export function explainValues(
  evidence: Evidence,
  incident: ColumnIncident,
  isProposed: IsProposed,
): Explanation[] {
  const { column } = incident.read;
  const found = offenders(evidence, incident);
  if (found)
    return withRecodes(
      evidence,
      incident,
      found.map((seen) => unacceptedValue(column, seen, isProposed)),
    );
  return [
    {
      kind: 'many_new_values',
      message: `${column.name} holds many values that are not accepted, such as ${examples(incident.violations.map((it) => it.found))}.`,
      cause: 'Another field was loaded into it, or it has become free text.',
      repair: 'Reload these partitions. If it is no longer categorical, remove "values".',
    },
  ];
}

const numberFaults: readonly (readonly [RegExp, string])[] = [
  [/^\s*-?[\d.]*\d,(\d{1,2}|\d{4,})\s*$/, 'A writer in another locale uses a decimal comma.'],
  [/^\s*-?\d{1,3}([, ']\d{3})+(\.\d+)?\s*$/, 'A writer separates thousands, or uses a decimal comma.'],
  [
    /^\s*-?\d*\.\d*[1-9]\d*\s*$/,
    'The values have more digits than the type holds, and a conversion never rounds.',
  ],
  [/^\s*-?[\d.]+(e\+?\d+)?\s*$/i, 'The values are too large for the type.'],
  [/^\D{1,4}[\d.,]+$|^[\d.,]+\D{1,4}$/, 'A writer adds a unit or a currency sign.'],
];

export function explainUnparseable(evidence: Evidence, incident: ColumnIncident): Explanation[] {
  const { column } = incident.read;
  const blanks = offenders(evidence, incident)?.filter(({ value }) => isPlaceholder(value)) ?? [];
  // What is left, if anything, shows once these are read as missing.
  if (blanks.length > 0) return blanks.map((seen) => placeholder(column, seen));
  const found = incident.violations.map((violation) => violation.found);
  const type = outputType(column);
  const fault =
    type && isNumber(type)
      ? numberFaults.find(([pattern]) => found.every((it) => pattern.test(it)))
      : undefined;
  const texts = new Set(offendingIn(evidence, incident).map((value) => value.found));
  const remedy = spellingRemedy(evidence, incident, [...texts]);
  const pattern = incident.cell?.pattern;
  const written = pattern ? ` written as ${patternText(pattern)}` : '';
  return [
    {
      kind: 'unparseable',
      message: `${column.name} holds text that is not ${incident.violations[0].expected}${written}, such as ${examples(found)}.`,
      repair: 'Rewrite these rows, or read them with another "type" or "pattern".',
      ...remedy,
      cause: `${remedy?.cause ?? fault?.[1] ?? 'A writer uses another format.'} The view gives null there, so totals are too low.`,
    },
  ];
}
