// When each era was written, as the contract says and as the rows show, and the eras that drift proposes.
import { counted } from '../base/words.js';
import { whenEra } from '../compat/changelog.js';
import type { Era } from '../contract/grid/grid.js';
import type { History } from '../drift/evidence/history.js';
import type { Examination } from '../drift/investigate.js';
import { extentText } from '../drift/wording.js';
import type { Timeline } from './chart.js';
import { findingId, proposedEras } from './findings.js';
import { dated, type Html, markup, scrollingTable } from './html.js';
import { type ReadStep, stepsOf } from './series.js';

/** From its first row to its last, however few they are. What lies outside `--first` and `--last` was not seen. */
function seenText(history: History, { id }: Era): string {
  const { range, partitions } = history;
  const part = (range.first ?? range.last) === undefined ? '' : ' in the part read';
  const { spans } = history.extentOf(history.inEra(id));
  const [first, last = ''] = [spans[0]?.first, spans.at(-1)?.last];
  if (first === undefined) return `no rows${part}`;
  const isCutBefore = range.first !== undefined && first === partitions[0];
  const isCutAfter = range.last !== undefined && last === partitions.at(-1);
  const dates = `${first}${isCutBefore ? ' (or earlier)' : ''} to ${last}${isCutAfter ? ' (or later)' : ''}`;
  return `rows${part} from ${dates}${spans.length > 1 ? ', with breaks' : ''}`;
}

export function timelineOf(examination: Examination): Timeline<ReadStep> {
  const { grid } = examination.contract;
  const { history } = examination.evidence;
  return {
    steps: stepsOf(history),
    dates: new Map(grid.eras.map((era) => [era.id, `${whenEra(grid, era)}; ${seenText(history, era)}`])),
    proposed: proposedEras(examination).map(({ era, finding }) => ({
      text: `proposed era ${era.id}`,
      spans: finding.extent.spans,
      target: findingId(grid, finding),
    })),
  };
}

export function erasTable(examination: Examination): Html {
  const { grid } = examination.contract;
  const { history } = examination.evidence;
  const declared = grid.eras.map(
    (era) =>
      markup`<th scope="row">Era ${era.id}</th><td>${dated(whenEra(grid, era))}</td><td>${dated(seenText(history, era))}</td><td class="number">${counted(history.rowsIn(history.inEra(era.id)), 'row')}</td>`,
  );
  const proposed = proposedEras(examination).map(
    ({ era, finding }) =>
      markup`<th scope="row">Era ${era.id} <span class="badge warning">proposed</span></th><td>Not there yet. <a href="#${findingId(grid, finding)}">${finding.message}</a></td><td>${dated(extentText({ ...finding.extent, eras: [] }))}</td><td></td>`,
  );
  const heads = ['Era', 'In the contract', 'In the table', 'Read'];
  return scrollingTable(`The eras of ${grid.name}`, heads, [...declared, ...proposed]);
}
