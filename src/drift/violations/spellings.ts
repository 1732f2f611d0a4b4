// Texts that a cell cannot parse, and the pattern that would read them.
import { listed } from '../../base/words.js';
import { type Keys, keysText } from '../../contract/edit.js';
import type { Cell } from '../../contract/grid/grid.js';
import { type ColumnType, isNumber, isTime } from '../../contract/values/column-type.js';
import { patternKey, patternText } from '../../contract/values/pattern.js';
import { typedValue } from '../../contract/values/typed-value.js';
import { readBy } from '../../dialects/conversion/pattern-values.js';
import { epochsLike, isFinerThanMicroseconds, shapeKey } from '../../profile/columns/time-forms.js';
import { timePatternsFor } from '../../profile/columns/time-patterns.js';
import { describes, setCells } from '../edits.js';
import type { Evidence } from '../evidence/evidence.js';
import type { ColumnIncident, Explanation } from './incident.js';

type Remedy = Partial<Pick<Explanation, 'cause' | 'edit' | 'repair'>>;

interface Unparsed {
  readonly incident: ColumnIncident;
  readonly cell: Cell;
  readonly type: ColumnType;
  readonly texts: readonly string[];
}

function edit({ incident }: Unparsed, summary: string, keysOf: (cell: Cell) => Keys): Remedy {
  const { read, extent } = incident;
  const step = setCells(read.column.name, (cell) =>
    extent.eras.includes(cell.era.id) ? keysOf(cell) : undefined,
  );
  return { edit: describes(summary, [step], 'cells'), repair: undefined };
}

const inNewEra = ({ incident }: Unparsed, keys: Keys): string =>
  `If the writer changed for good, start an era at ${incident.extent.spans[0]?.first ?? 'that point'} and give it ${keysText(keys)}. If not, rewrite these rows.`;

/** A pattern at the end of the list changes no row that is read today. */
function appended(unparsed: Unparsed, patterns: readonly string[], truncate: boolean): Remedy {
  const summary = `Also read ${patternText(patterns)}${truncate ? ', and cut digits past the microsecond' : ''}.`;
  return edit(unparsed, summary, ({ pattern = ['iso'], stored }) => ({
    ...(stored && isTime(stored) && { stored: 'text' }),
    pattern: patternKey([...new Set([...pattern, ...patterns])]),
    ...(truncate && { truncate }),
  }));
}

function timeRemedy(unparsed: Unparsed): Remedy | undefined {
  const { cell, type, texts } = unparsed;
  const own = cell.pattern ?? ['iso'];
  if (texts.every((text) => own.some((pattern) => readBy(pattern, text)))) {
    if (type.kind === 'date')
      return {
        cause: 'The values have a time of day.',
        repair: 'Rewrite these rows, or write "type: timestamp".',
      };
    if (cell.truncate || !texts.every(isFinerThanMicroseconds)) return undefined;
    const cut = edit(unparsed, 'Cut the digits past the microsecond.', () => ({ truncate: true }));
    return { cause: 'The values are finer than a microsecond, and a conversion never rounds.', ...cut };
  }
  const epochs = texts.map((text) => epochsLike(text)[0]?.pattern);
  const [epoch] = epochs;
  if (epoch && type.kind !== 'date' && epochs.every((other) => other === epoch))
    return { cause: `A writer uses ${epoch}.`, ...appended(unparsed, [epoch], false) };

  const found = timePatternsFor(texts);
  if (!found || found.unread > 0) return undefined;
  const patterns = found.pattern.length > 0 ? found.pattern : ['iso'];
  if (found.rivals.length > 0) {
    const choices = [found, ...found.rivals].map(({ pattern }) => patternText(pattern));
    const repair = `The values do not show the order of day and month. Add the right one to "pattern": ${listed(choices, 'or')}.`;
    return { repair };
  }
  const cause = `A writer uses ${patternText(patterns)}.`;
  if (
    patterns.some((pattern) =>
      own.some((other) => other !== pattern && shapeKey(other) === shapeKey(pattern)),
    )
  )
    return {
      cause: `${cause} Its dates that fit both orders are read wrongly, and fail no test.`,
      repair: inNewEra(unparsed, { pattern: patternKey(patterns) }),
    };
  if (type.kind === 'date' && found.type.kind !== 'date')
    return { cause, repair: `Rewrite these rows, or write "type: timestamp" and add that to "pattern".` };
  return { cause, ...appended(unparsed, patterns, found.truncate) };
}

function numberRemedy({ history }: Evidence, unparsed: Unparsed): Remedy | undefined {
  const { incident, cell, type, texts } = unparsed;
  const reads = (pattern: string) => (text: string) => {
    const value = readBy(pattern, text);
    return value !== undefined && (cell.scale !== undefined || typedValue(type, value) !== undefined);
  };
  const fitting = ['1,234.5', '1.234,5'].filter((pattern) => texts.every((text) => readBy(pattern, text)));
  const [pattern, rival] = fitting;
  if (!pattern || cell.stored?.kind !== 'text' || fitting.includes(cell.pattern?.[0] ?? '')) return undefined;
  if (!cell.pattern && !texts.some((text) => text.includes(','))) return undefined;
  if (rival)
    return {
      repair: `The values do not show which mark is for thousands. Give "pattern" the right one: ${patternText(fitting)}.`,
    };
  if (!texts.every(reads(pattern))) return undefined;
  // Marked thousands leave plain numbers as they were. Any other change would read them anew.
  const isAllRows = incident.extent.eras.every((era) =>
    history.inEra(era).every((slice) => incident.slices.includes(slice)),
  );
  return isAllRows || (!cell.pattern && pattern === '1,234.5')
    ? edit(unparsed, `Read it as ${patternText([pattern])}.`, () => ({ pattern }))
    : { repair: inNewEra(unparsed, { pattern }) };
}

/** What to do where one way of reading would take all of an incident's unparseable texts. */
export function spellingRemedy(
  evidence: Evidence,
  incident: ColumnIncident,
  texts: readonly string[],
): Remedy | undefined {
  const { cell, read } = incident;
  const { type } = read.column;
  if (!cell || !type || texts.length === 0) return undefined;
  const unparsed = { incident, cell, type, texts };
  if (isTime(type)) return timeRemedy(unparsed);
  return isNumber(type) ? numberRemedy(evidence, unparsed) : undefined;
}
