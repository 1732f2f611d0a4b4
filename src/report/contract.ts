// What the contract itself says: the grid, and the history of its changes.
import { groupBy } from '../base/collections.js';
import { counted } from '../base/words.js';
import { changelog } from '../compat/changelog.js';
import { describeExpectations, describeReading } from '../contract/grid/describe-cell.js';
import type { Cell, Column, Grid } from '../contract/grid/grid.js';
import { typeText } from '../contract/values/column-type.js';
import { lengthOf } from '../profile/statistics.js';
import { runsBy } from './axis.js';
import type { Timeline } from './chart.js';
import { dated, type Html, markup, scrollingTable } from './html.js';

/** A column's own name and type go without saying. */
function cellContent({ name, type, implied }: Column, cell: Cell): Html {
  if (!cell.recorded && implied)
    return markup`<strong>${describeReading(cell, implied.value)}</strong><div>${implied.reason}</div>`;
  if (!cell.recorded) return markup`<span>not recorded</span>`;
  const obvious = [`from ${name}`, type && `stored ${typeText(type)}`];
  const reading = describeReading(cell).filter((phrase) => !obvious.includes(phrase));
  const expectations = describeExpectations(cell);
  const lines = [
    reading.length > 0 && markup`<strong>${reading.join(', ')}</strong>`,
    expectations.length > 0 && markup`<div>${expectations.join('; ')}</div>`,
  ];
  return lines.some(Boolean) ? markup`${lines}` : markup`recorded`;
}

/** Neighbouring eras that agree share a cell, so that a border is a change. With no room for a table, each cell names its eras. */
function gridRow(column: Column): Html {
  const contents = column.cells.map((cell) => cellContent(column, cell));
  const cells = runsBy(contents.map((content) => content.markup)).map((run) => {
    const [first, last] = [column.cells[run.start], column.cells[run.end - 1]];
    const eras =
      first === last ? `Era ${first?.era.id ?? ''}` : `Eras ${first?.era.id ?? ''} to ${last?.era.id ?? ''}`;
    return markup`<td colspan="${lengthOf(run)}" data-eras="${eras}" class="${!first?.recorded && !column.implied && 'unrecorded'}">${contents[run.start]}</td>`;
  });
  return markup`<th scope="row" title="${column.description}">${column.name} <small>${column.type && typeText(column.type)}</small></th>${cells}`;
}

export function gridTable(grid: Grid, { dates }: Timeline): Html {
  const heads = grid.eras.map((era) => markup`Era ${era.id} <small>${dated(dates.get(era.id))}</small>`);
  return markup`<div class="grid">${scrollingTable(`The grid of ${grid.name}`, ['Column', ...heads], grid.columns.map(gridRow))}</div>`;
}

/** More changes than this in one era are folded away. */
const mostShown = 12;

export function changelogList(grid: Grid, { dates }: Timeline): Html {
  const entries = changelog(grid).map(({ era, bump, changes, notes }, position) => {
    const kinds = groupBy(changes, ({ rule }) => rule.id + rule.advice).map(
      (alike) =>
        markup`<li>${alike.map(({ message }) => message).join(' ')} <small>${alike[0].rule.advice}</small></li>`,
    );
    const count = changes.length + notes.length;
    const list = markup`<ul>${kinds}${notes.map((note) => markup`<li>${note}</li>`)}</ul>`;
    const recorded = grid.columns.filter(({ cells }) => cells[position]?.recorded).length;
    return markup`<li><h4>Era ${era.id} <small>${dates.get(era.id)}</small> ${bump !== 'none' && markup`<span class="badge">${bump}</span>`}</h4>
${era.note && markup`<p>${era.note}</p>`}${era.breaking && markup`<p><strong>Breaking:</strong> ${era.breaking}</p>`}
${count === 0 ? markup`<p>Records ${counted(recorded, 'column')}.</p>` : count > mostShown ? markup`<details><summary>${counted(count, 'change')}</summary>${list}</details>` : list}</li>`;
  });
  return markup`<ol class="changelog" reversed>${entries.toReversed()}</ol>`;
}
