// A change as it meets a contract: what its generated models give, and which of its checks fail.
import { isEraDependent } from '../../contract/grid/cells.js';
import { type Home, homesOf, relationsRead, versionColumns } from '../../contract/grid/homes.js';
import { modelNames } from '../../contract/grid/names.js';
import { relationText } from '../../contract/values/relation-name.js';
import {
  became,
  combined,
  type Effect,
  inherited,
  isExact,
  type Judged,
  loud,
  type Outcome,
  silent,
  unknown,
} from '../effect.js';
import { readColumn } from './cells.js';
import type { CheckSite } from './checks.js';
import { amongWords, type ContractInput, type Found, named, setOutputs } from './tables.js';

export interface JudgedContract extends Judged {
  readonly checks: readonly CheckSite[];
}

export function judgeContract(input: ContractInput): JudgedContract {
  const { grid, change, declared, outcomeOf } = input;
  const upstream = inherited(
    relationsRead(grid).flatMap((table) => {
      const outcome = outcomeOf(table);
      return outcome ? [[relationText(table), outcome] as const] : [];
    }),
  );
  const found: Found = { sites: [], columns: new Map(), checks: [], rows: upstream.outcome.rows };
  for (const column of grid.columns) readColumn(column, input, found);
  readStructure(input, found);
  if (found.rows) found.checks.push({ site: unknown('data', 'It will see other rows, and may fail.') });
  const held = found.checks.filter(({ isOfRows }) => isOfRows);
  if (grid.onViolation === 'quarantine' && held.length > 0) {
    const isSure = held.some(({ site }) => site.verdict === 'loud');
    found.rows = isSure ? 'differ' : (found.rows ?? 'unknown');
    const message = `Partitions that break a check ${isSure ? 'move' : 'may move'} to ${modelNames(grid.name).quarantine}.`;
    found.sites.push((isSure ? silent : unknown)('contract', message));
  }
  const raises = [...found.columns.values()].some(({ kind }) => kind === 'raises');
  const fails =
    found.isBroken ?? (raises && (grid.materialized === 'table' || grid.onViolation === 'quarantine'));
  const gains = declared && (change.kind === 'add' ? declared : change.newName)?.toLowerCase();
  const failure = upstream.outcome.failure ?? (fails ? modelNames(grid.name).reconciled : undefined);
  return {
    sites: [...found.sites, ...upstream.sites],
    outcome: { columns: found.columns, gains, rows: found.rows, failure },
    checks: found.checks,
  };
}

/** The columns that decide which rows are read, and the era of each. */
function readStructure({ grid, outcomeOf, lines }: ContractInput, found: Found): void {
  const { version } = grid;
  const inHomes = (read: (outcome: Outcome | undefined, home: Home) => Effect | undefined) =>
    combined(homesOf(grid).flatMap((home) => home.relations.map((table) => read(outcomeOf(table), home))));
  const inRows = inHomes((outcome) => combined(versionColumns(version).map((name) => named(outcome, name))));
  const metadata = version.kind === 'table' ? outcomeOf(version.table) : undefined;
  const effects = {
    where: inHomes((outcome, { where }) => amongWords(outcome, where)),
    partition: inHomes((outcome, { partition }) =>
      combined(partition.map(({ column }) => named(outcome, column))),
    ),
    version:
      version.kind === 'table'
        ? combined([
            named(metadata, version.column),
            named(metadata, version.partition),
            amongWords(metadata, version.where),
            inRows,
          ])
        : version.kind === 'sql'
          ? inHomes((outcome) => amongWords(outcome, version.sql))
          : inRows,
  };
  for (const [key, effect] of Object.entries(effects)) {
    if (!effect) continue;
    const at = () => lines.ofKey(grid.at.file, key);
    const message = `Its "${key}" reads ${effect.name}`;
    if (effect.kind === 'gone' || effect.kind === 'raises') {
      found.sites.push(loud('named', `${message}.`, at));
      found.isBroken = true;
    } else if (key === 'version' && isExact(effect)) {
      const era = grid.eras.find(({ stage, versions }) => !stage && versions.includes(effect.value ?? ''));
      found.sites.push(silent('contract', `${message}: rows get ${era ? 'another' : 'an unknown'} era.`, at));
      if (!era)
        found.checks.push({
          check: 'known_era',
          isOfRows: true,
          site: loud('test', 'No era has the new version.'),
        });
      if (era?.ends !== undefined)
        found.checks.push({
          check: 'era_dates',
          isOfRows: true,
          site: loud('test', `Era ${era.id} ends on ${era.ends}, and later rows may not have its version.`),
        });
      found.checks.push({ site: unknown('data', 'Its eras will have other rows, and it may fail.') });
      found.columns.set('era', became(effect, 'differs'));
      for (const column of grid.columns.filter(isEraDependent))
        setOutputs(column, became(effect, 'differs'), found);
    } else {
      found.sites.push(silent('contract', `${message}, so other rows are read, or in other eras.`, at));
      if (effect.kind === 'retyped')
        found.sites.push(
          unknown('type', `The generated SQL may not take the new type of ${effect.name}.`, at),
        );
      if (key === 'partition') found.columns.set(grid.partition.column.toLowerCase(), effect);
      found.rows = 'differ';
    }
  }
}
