// A column's past in words, for dbt docs.
import { isEraDependent, liveCells, readingKey } from '../contract/grid/cells.js';
import { erasText } from '../contract/grid/describe-eras.js';
import type { Cell, Column, Grid } from '../contract/grid/grid.js';
import { groupCells } from '../contract/grid/runs.js';
import { sameType, typeText } from '../contract/values/column-type.js';

const code = (text: string): string => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text || "''"}\``);

function cellText(column: Column, cell: Cell): string {
  const { implied } = column;
  if (!cell.recorded)
    return implied
      ? `implied to be ${code(implied.value)} (${implied.reason.replace(/\.$/, '')})`
      : 'not recorded';
  const { source, stored, pattern, truncate, scale, nullIf, map, dualWrite, values, meaning } = cell;
  const from = source.kind === 'sql' ? source.sql : [source.column, ...source.path].join('.');
  return [
    from === column.name ? 'recorded' : `read from ${code(from)}`,
    stored && !sameType(stored, column.type) && `stored as ${typeText(stored)}`,
    nullIf.length > 0 && `${nullIf.map(code).join(', ')} read as null`,
    pattern && `written as ${pattern.map(code).join(' or ')}`,
    truncate && 'cut to microseconds',
    scale && `multiplied by ${scale}`,
    map.size > 0 && [...map].map(([before, after]) => `${code(before)} renamed to ${code(after)}`).join(', '),
    dualWrite && `also written to ${code(dualWrite)}`,
    values && `one of ${values.map(code).join(', ')}`,
    meaning && `meaning: ${meaning}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function columnHistory(grid: Grid, column: Column): string {
  const distinct = groupCells(
    liveCells(column),
    (cell) => readingKey(cell) + JSON.stringify(cell.recorded && [cell.dualWrite, cell.values, cell.meaning]),
  );
  const [only] = distinct;
  if (only && distinct.length === 1 && !isEraDependent(column))
    return `In every era: ${cellText(column, only[0])}.`;
  return distinct
    .map((cells) => {
      const eras = cells.map(({ era }) => era);
      return `- ${erasText(grid, eras).replace(/^e/, 'E')}: ${cellText(column, cells[0])}.`;
    })
    .join('\n');
}

export const eraHistory = ({ eras, version }: Grid): string =>
  eras
    .map(({ id, starts, ends, versions, stage, note, breaking }) => {
      const when =
        starts.length > 0
          ? `from ${starts.join(' and from ')}`
          : version.kind !== 'starts' && `version ${versions.join(', ')}`;
      const facts = [when, ends !== undefined && `until ${ends}`, stage].filter(Boolean).join(', ');
      return [`- Era ${id}${facts && ` (${facts})`}.`, note, breaking && `Breaking: ${breaking}`]
        .filter(Boolean)
        .join(' ');
    })
    .join('\n');
