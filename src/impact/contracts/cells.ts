// A change as it meets the cells of one of a contract's columns.
import { groupBy } from '../../base/collections.js';
import { listed } from '../../base/words.js';
import { recordedCells } from '../../contract/grid/cells.js';
import type { Cell, Column } from '../../contract/grid/grid.js';
import { tablesOf } from '../../contract/grid/homes.js';
import { type ColumnType, exactDigits, isInteger, typeText } from '../../contract/values/column-type.js';
import { digitsOf } from '../../contract/values/decimal.js';
import { holds } from '../../contract/values/type-order.js';
import { outputType, physicalType } from '../../views/cell.js';
import { became, combined, type Effect, isExact, loud, type Outcome, silent, unknown } from '../effect.js';
import { converted } from '../models/casts.js';
import { columnCheckSites } from './checks.js';
import { throughPattern } from './patterns.js';
import { amongWords, type ContractInput, type Found, named, setOutputs } from './tables.js';

function sourceEffect({ source }: Cell, outcome: Outcome | undefined): Effect | undefined {
  if (source.kind === 'sql') return amongWords(outcome, source.sql);
  const effect = named(outcome, source.column);
  if (effect?.path === undefined)
    return effect && source.path.length > 0 && effect.kind !== 'gone' ? became(effect, 'unknown') : effect;
  if (source.path.length === 0) return effect;
  if (source.path.join('.').toLowerCase() !== effect.path) return undefined;
  return { ...effect, name: `${effect.name}.${effect.path}`, path: undefined };
}

const eraList = (cells: readonly Cell[]): string =>
  `${cells.length > 1 ? 'eras' : 'era'} ${listed(cells.map(({ era }) => era.id))}`;

export function readColumn(column: Column, input: ContractInput, found: Found): void {
  const { grid, change, outcomeOf, lines } = input;
  const newest = (cell: Cell) =>
    grid.eras.findLast((era) => !era.stage && era.household === cell.era.household) === cell.era;
  const reads = recordedCells(column)
    .filter((cell) => change.kind !== 'stop-writing' || newest(cell))
    .map((cell) => {
      const outcomes = tablesOf(grid, cell.era).map(outcomeOf);
      const inAny = (read: (outcome?: Outcome) => Effect | undefined) => outcomes.map(read).findLast(Boolean);
      return {
        cell,
        own: inAny((it) => sourceEffect(cell, it)),
        twin: inAny((it) => named(it, cell.dualWrite)),
      };
    });
  for (const role of ['own', 'twin'] as const) {
    const lost = reads.filter((read) => read[role]?.kind === 'gone');
    for (const alike of groupBy(lost, (read) => read[role]?.name ?? '')) {
      const [name = '', eras] = [alike[0][role]?.name, eraList(alike.map(({ cell }) => cell))];
      const does =
        role === 'own' ? `${column.name} is read from ${name}` : `${column.name} is checked against ${name}`;
      found.sites.push(
        loud('named', `In ${eras}, ${does}.`, () => lines.ofCell(column, name, role === 'twin')),
      );
      found.isBroken = true;
    }
  }
  const changed = reads.filter(({ own, twin }) => (own ?? twin) && ![own?.kind, twin?.kind].includes('gone'));
  // New values and nulls arrive with new rows, so only the latest era that reads the column meets them.
  const latest = changed.findLast(({ own }) => own);
  const results = changed.map((read) => {
    const meets = read.own && (read === latest || !isExact(read.own));
    const result = meets && read.own ? throughCell(read.own, column, read.cell, input) : undefined;
    found.checks.push(...columnCheckSites(grid, column, { ...read, result }));
    return result;
  });
  const isDeclared = input.declared === column.name && (change.kind === 'remove' || change.kind === 'rename');
  const effect: Effect | undefined = isDeclared
    ? { kind: 'gone', name: column.name, sites: [] }
    : combined(results);
  if (!effect) return;
  const isHandedOn = effect.sites.length === 0 && !(isDeclared && found.isBroken);
  const handedOn = (effect.kind === 'unknown' ? unknown : silent)(
    'carried',
    `The change reaches ${column.name}.`,
    () => column.at,
  );
  found.sites.push(...(isHandedOn ? [handedOn] : effect.sites));
  if (column.implied && change.kind === 'stop-writing' && effect.kind === 'nulls') {
    const message = `Once a new era says that it does not record ${column.name}, its rows read as the implied ${JSON.stringify(column.implied.value)}, and not as null.`;
    found.sites.push(silent('contract', message, () => column.at));
  }
  setOutputs(column, effect, found);
}

/** The generated SQL parses what it reads as text, and casts what should have the right type already. */
function throughCell(effect: Effect, column: Column, cell: Cell, { change }: ContractInput): Effect {
  const at = () => column.at;
  if (effect.kind === 'raises' || effect.kind === 'unknown') return effect;
  if (cell.source.kind === 'sql') {
    const mayFail = effect.kind === 'retyped' || effect.kind === 'wider';
    const site = unknown(
      'contract',
      `The "sql" of ${column.name} reads ${effect.name}, and may not take its new type.`,
      at,
    );
    return mayFail ? became(effect, 'unknown', site) : became(effect, 'differs');
  }
  const { value } = effect;
  if (value !== undefined && cell.nullIf.includes(value)) return became(effect, 'nulls');
  if (cell.pattern) return throughPattern(effect, column, cell, change);
  const type = outputType(column);
  const strict = plainCast(column, cell);
  const read = type ? converted(effect, { type: strict ?? type, lenient: !strict, at }, change) : effect;
  const sites = read.sites.map((site) =>
    site.cause === 'lenient-cast'
      ? {
          ...site,
          message: `A new value of ${effect.name} that is no ${typeText(type ?? { kind: 'text' })} makes ${column.name} null, as "unparseable".`,
        }
      : site,
  );
  const kind = cell.scale !== undefined && read.kind === 'new-value' ? 'shifted' : read.kind;
  return { ...read, kind, sites, value: value === undefined ? undefined : (cell.map.get(value) ?? value) };
}

/** The type of the unguarded cast with which a cell's conversion begins, if it has one. */
function plainCast(column: Column, cell: Cell): ColumnType | undefined {
  const [type, physical] = [outputType(column), physicalType(column, cell)];
  if (!type || !physical) return undefined;
  if (cell.scale === undefined && holds(type, physical)) return type;
  const [stored, factor] = [exactDigits(physical), digitsOf(cell.scale ?? '1')];
  if (!stored || !exactDigits(type) || (isInteger(physical) && isInteger(type) && factor.fraction === 0))
    return undefined;
  const precision = stored.whole + stored.fraction + factor.whole + factor.fraction;
  return { kind: 'numeric', precision, scale: stored.fraction };
}
