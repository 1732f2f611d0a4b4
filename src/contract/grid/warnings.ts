import type { Problem } from '../../base/problem.js';
import { listed } from '../../base/words.js';
import { recordedCells } from './cells.js';
import type { Grid } from './grid.js';
import { groupCells } from './runs.js';

/** What is allowed in a contract, but worth a second look. */
export const contractWarnings = (grid: Grid, today: Date): Problem[] => [
  ...grid.doubts,
  ...mixedMeanings(grid),
  ...overdueReview(grid, today),
];

function mixedMeanings(grid: Grid): Problem[] {
  return grid.columns.flatMap((column) => {
    const groups = groupCells(recordedCells(column), (cell) => cell.meaning);
    if (groups.length < 2) return [];
    const meanings = groups.map(
      (cells) => `"${cells[0].meaning ?? ''}" in era ${cells.map(({ era }) => era.id).join(', ')}`,
    );
    return {
      code: 'mixed-meanings',
      at: column.at,
      message: `${grid.name}.${column.name} mixes meanings: ${listed(meanings)}.`,
      help: 'Split it into one column for each meaning, with "since" and "until", or always group it by era.',
    };
  });
}

/** A draft with no `reviewed` date has not been reviewed either. */
function overdueReview({ name, at, status, reviewed, owner }: Grid, today: Date): Problem[] {
  if (status !== 'observed') return [];
  const due = new Date(reviewed ?? 0);
  due.setUTCMonth(due.getUTCMonth() + 3);
  if (today.toISOString().slice(0, 10) <= due.toISOString().slice(0, 10)) return [];
  return [
    {
      code: 'review-overdue',
      at,
      message: `${name} is only observed, and ${reviewed ? `was last reviewed on ${reviewed}` : 'has no "reviewed" date'}.`,
      help: `Go through it with ${owner?.team ?? "the table's producer"}, then set "reviewed" to that day or "status" to agreed.`,
    },
  ];
}
