// Rows that have no era, and why.
import { groupBy, sum } from '../../base/collections.js';
import { quoted } from '../../base/display.js';
import { listed } from '../../base/words.js';
import { liveEras } from '../../contract/grid/cells.js';
import type { Era } from '../../contract/grid/grid.js';
import { partitionReadings } from '../../contract/grid/homes.js';
import { describePartition } from '../../contract/grid/partition-keys.js';
import { isWithin } from '../../contract/values/partition-span.js';
import { relationText } from '../../contract/values/relation-name.js';
import { freeEraId } from '../../profile/columns/names.js';
import { pick } from '../../profile/statistics.js';
import { erasLike } from '../changes/resemblance.js';
import { addEraLike, asDamage, describes } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import type { Violation } from '../evidence/violations.js';
import type { DriftFinding, EditStep } from '../finding.js';

type Seen = Pick<DriftFinding, 'check' | 'extent' | 'rows' | 'value'>;

const effect = 'Every column that differs by era is null there.';

function looksLike(evidence: Evidence, slices: readonly number[]): string {
  const ids = erasLike(evidence, slices).map(({ id }) => id);
  return ids.length > 0 ? ` The rows look like those of era ${listed(ids.slice(0, 3), 'or')}.` : '';
}

function newVersion(
  evidence: Evidence,
  seen: Seen,
  version: string,
  slices: readonly number[],
): DriftFinding {
  const { grid, history } = evidence;
  const [start = 0] = slices;
  const finding: DriftFinding = {
    ...seen,
    kind: 'new_version',
    message: `Version ${quoted(version)} belongs to no era.`,
    cause: `The producer shipped a version that the contract does not list.${looksLike(evidence, slices)} ${effect}`,
  };
  if (version !== version.trim()) {
    const repair =
      'A contract cannot list a version with spaces around it: trim it, in the data or with "sql".';
    return asDamage(history, { ...finding, repair });
  }
  const newest = liveEras(grid).at(-1);
  const model =
    erasLike(evidence, slices)[0] ?? history.slices.slice(0, start).findLast((it) => it.era)?.era ?? newest;
  if (!model || start < (history.inEra(newest?.id)[0] ?? 0)) {
    const repair =
      'It is older than the newest era: add it to an era\'s "versions", or give it an era in its place.';
    return asDamage(history, { ...finding, repair });
  }
  const id = freeEraId(grid.eras, version);
  const comment = `Seen by drift from ${history.partitionOf(start)}. Ask the producer what changed.`;
  const steps = addEraLike(model, id, { versions: id === version ? undefined : [version] }, comment);
  return { ...finding, edit: describes(`Add era ${id}, read as era ${model.id} is.`, steps, 'eras') };
}

function stagedEra({ grid, history }: Evidence, seen: Seen, era: Era): DriftFinding {
  const message = `Era ${era.id} is ${era.stage ?? ''}, but has rows.`;
  if (era.stage === 'expired') {
    const cause = `Old rows were loaded again, or were never deleted. ${effect}`;
    return asDamage(history, {
      ...seen,
      kind: 'no_era',
      message,
      cause,
      repair: 'Delete them, or remove its "stage".',
    });
  }
  const step: EditStep = (contract) => {
    contract.set(['eras', grid.eras.indexOf(era), 'stage'], undefined);
  };
  // An era in a table of its own is not read while it is planned, so these rows are in the wrong table.
  const edit = era.relations ? undefined : describes('Remove its "stage".', [step], 'eras');
  return {
    ...seen,
    kind: 'planned_era_began',
    message,
    cause: `The planned change has shipped. ${effect}`,
    edit,
  };
}

function stagedEraOf({ grid }: Evidence, version: string | undefined, partition = ''): Era | undefined {
  if (grid.version.kind !== 'starts')
    return grid.eras.find((era) => era.stage && era.versions.includes(version ?? ''));
  const begun = grid.eras.filter((era) => era.starts.every((start) => isWithin({ first: start }, partition)));
  const era = begun.findLast(({ starts }, index) => starts.length > 0 || index === 0);
  return era?.stage ? era : undefined;
}

function explain(
  evidence: Evidence,
  violations: readonly Pick<Violation, 'partition' | 'rows'>[],
  slices: readonly number[],
): DriftFinding {
  const { grid, history } = evidence;
  const text = history.slices[slices[0] ?? -1]?.version ?? '';
  const version = text.trim() === '' || text === 'null' ? undefined : text;
  const extent = history.extentAt(violations);
  const seen = {
    check: 'known_era',
    value: version,
    extent,
    rows: sum(violations.map((it) => it.rows)),
  } as const;
  const damage = (finding: Omit<DriftFinding, keyof Seen>) => asDamage(history, { ...seen, ...finding });
  if (extent.hasUnpartitioned) {
    const parsed = partitionReadings(grid, grid.eras).filter(({ stored }) => stored);
    if (parsed.length > 0) {
      const message = `Some rows have no era: ${describePartition(parsed)} is null there, or cannot be read.`;
      const cause = `A load left it unset, or wrote it in another form. ${effect}`;
      return damage({ kind: 'no_era', message, cause, repair: 'Correct it, or add that form to "pattern".' });
    }
    const message = `${grid.partition.column} is null in some rows, which have no era.`;
    return damage({
      kind: 'no_era',
      message,
      cause: `A load left it unset. ${effect}`,
      repair: 'Fill it in.',
    });
  }
  const staged = stagedEraOf(evidence, version, extent.spans[0]?.first);
  if (staged) return stagedEra(evidence, seen, staged);
  if (grid.version.kind === 'starts') {
    const cause = `Older history was loaded, or the rows carry a wrong date. ${effect}`;
    const repair = 'If they were written as the first era was, remove its "starts".';
    return damage({ kind: 'no_era', message: 'Rows are older than the first era.', cause, repair });
  }
  const metadata = grid.version.kind === 'table' ? relationText(grid.version.table) : undefined;
  if (version === undefined) {
    const cause = metadata ? 'The load wrote the rows and not their metadata.' : 'A writer does not set it.';
    return damage({
      kind: 'no_version',
      message: metadata ? `${metadata} gives these rows no version.` : 'Rows have no version.',
      cause: `${cause}${looksLike(evidence, slices)} ${effect}`,
      repair: metadata ? `Add the version to ${metadata}.` : 'Fill in the version.',
    });
  }
  if (!metadata || !version.includes(' and ')) return newVersion(evidence, seen, version, slices);
  return damage({
    kind: 'conflicting_versions',
    message: `${metadata} gives one partition the versions ${version}.`,
    cause: `A deploy fell inside the partition, or a second load added its own entry.${looksLike(evidence, slices)} ${effect}`,
    repair: `Keep one version in ${metadata}. If the rows really are mixed, they need a version each.`,
  });
}

export function unknownEras(evidence: Evidence): DriftFinding[] {
  const { history } = evidence;
  const violations = evidence.violations.filter(({ check }) => check === 'known_era');
  const failed = new Set(violations.map(({ partition }) => partition));
  // A violation shows one version for its partition, where rows may have several.
  const slices = history.inEra(undefined).filter((slice) => failed.has(history.partitionOf(slice)));
  const keyOf = (slice: number) => {
    const { version, partition } = history.slices[slice] ?? {};
    return version ?? stagedEraOf(evidence, undefined, partition)?.id ?? '';
  };
  const unpartitioned = violations.filter(({ partition }) => partition === undefined);
  return [
    ...(unpartitioned.length > 0 ? [explain(evidence, unpartitioned, [])] : []),
    ...groupBy(slices, keyOf).map((alike) =>
      explain(
        evidence,
        pick(history.slices, alike).map(({ partition, rows }) => ({ partition, rows })),
        alike,
      ),
    ),
  ];
}
