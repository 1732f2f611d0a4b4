// The questions about what a column or its values took over from, with the edit for each answer.
import { someOf } from '../../base/display.js';
import { listed } from '../../base/words.js';
import { type Keys, keysText } from '../../contract/edit.js';
import { pathKey } from '../../contract/grid/cell-keys.js';
import { sameType, typeText } from '../../contract/values/column-type.js';
import type { Syntax } from '../../dialects/dialect.js';
import { compareNames, spelled } from '../../profile/columns/names.js';
import { findRecodes, type Recode, recodeAcross, towardsNewer } from '../../profile/columns/recodes.js';
import { namesAgree } from '../../profile/columns/renames.js';
import type { Observation } from '../observation.js';
import type { Survey, Surveyed } from '../survey/survey.js';
import type { Physical } from '../survey/physical.js';
import { type Timeline, whenText } from '../survey/timeline.js';
import type { Holding, MergedColumn } from './merged-column.js';
import { spellingKeys } from './spellings.js';

const takeOver = 'remove that column, give this one its "since" or none, and add';

/** The keys that read an older column in the eras before this one began. */
function readingEdit(syntax: Syntax, merged: MergedColumn, older: Surveyed, { eras }: Timeline, more?: Keys) {
  const began = merged.readings.findIndex(({ sources }) => sources.length > 0);
  const ids = eras.filter((_, at) => older.recorded[at] && at < began).map(({ id }) => id);
  const selector = ids.length > 1 ? `${ids[0] ?? ''}..${ids.at(-1) ?? ''}` : (ids[0] ?? eras[0]?.id ?? '');
  const { name: column, quote } = spelled(syntax, older.source.column);
  const type = older.family === 'text' ? ({ kind: 'text' } as const) : older.type;
  const stored = merged.type && (merged.parses || !sameType(type, merged.type)) ? typeText(type) : undefined;
  // The column's own path would otherwise apply there too.
  const path = pathKey(older.source.path) ?? (merged.main.source.path.length > 0 ? null : undefined);
  // So would its pattern.
  const hasPattern =
    merged.parses && merged.main.typedText?.readings.some(({ pattern }) => pattern.length > 0);
  const { pattern = hasPattern ? null : undefined, ...rest } = spellingKeys(
    merged,
    [older],
    Math.max(0, began - 1),
  );
  const spelling = { pattern, ...rest };
  return keysText({ eras: new Map([[selector, { column, quote, path, stored, ...spelling, ...more }]]) });
}

/** The columns that ended as this one began, with other values in like shares. The likeliest comes first. */
function recodedFrom(newer: Surveyed, { columns, links }: Survey) {
  const era = newer.recorded.indexOf(true);
  if (era <= 0) return [];
  const merged = new Set(links.map(({ older }) => older.name));
  return columns
    .filter(
      ({ name, recorded }) =>
        recorded[era - 1] && !(recorded[era] && recorded[era + 1] !== false) && !merged.has(name),
    )
    .flatMap((older) => {
      const recode = recodeAcross(older, newer);
      return recode ? { older, recode, isNamedAlike: namesAgree(compareNames(older.name, newer.name)) } : [];
    })
    .sort((a, b) => Number(b.isNamedAlike) - Number(a.isNamedAlike) || a.recode.distance - b.recode.distance);
}

const mapOf = (recode: Recode): Keys => ({ map: towardsNewer(recode) });

/** About the oldest of a column's names. */
export function possibleRenames(syntax: Syntax, merged: MergedColumn, survey: Survey): Observation[] {
  const [newer = merged.main] = merged.members;
  const edit = (older: Physical, more?: Keys) =>
    readingEdit(
      syntax,
      merged,
      survey.columns.find(({ name }) => name === older.name) ?? older,
      survey.timeline,
      more,
    );
  const recodes = recodedFrom(newer, survey).slice(0, 2);
  const links = survey.possibleLinks.filter(
    (link) => link.newer.name === newer.name && !recodes.some(({ older }) => older.name === link.older.name),
  );
  const observations = recodes.map(({ older, recode }): Observation => {
    const message = `Renamed from ${older.name}, and recoded? It ends as this begins, and ${recode.evidence}. If so, ${takeOver} ${edit(older, mapOf(recode))}.`;
    return { kind: 'possible_recode', message };
  });
  const [best] = links;
  if (!best) return observations;
  const names = links.map(({ older }) => older.name);
  const timing =
    best.overlap.length > 0 ? 'was written beside it for a while, then ended' : 'ended before it began';
  const answers = links.map(({ older }) => `${links.length > 1 ? `for ${older.name}, ` : ''}${edit(older)}`);
  const changed =
    best.values.grade === 'alike' ? '' : ' If the values changed too, add "scale" or "map" there.';
  const message =
    `Renamed from ${listed(someOf(names), 'or')}? ${best.older.name} ${timing}; ${best.values.evidence}. ` +
    `If so, ${takeOver}${links.length > 1 ? ':' : ''} ${answers.join('; ')}.${changed}`;
  return [...observations, { kind: 'possible_rename', message }];
}

/** Inside one output column, whichever names it is read from. `series` is in the timeline's `order`. */
export function possibleRecodes(
  { members }: MergedColumn,
  series: readonly Holding[],
  timeline: Timeline,
): Observation[] {
  const counts = series.flatMap((holding) => holding.counts ?? []);
  const names = members.map(({ name }) => name);
  if (counts.length < series.length) return [];
  return findRecodes(names, counts).map((recode) => ({
    kind: 'possible_recode',
    message: `Recoded ${whenText(timeline, recode.index)}? ${recode.evidence}. If so, add ${keysText(mapOf(recode))}, and list only the new values under "values".`,
  }));
}
