// Paths that match nothing in any row: most often a slip, which reads as a column that is always missing.
import { groupBy } from '../../base/collections.js';
import { nearestNames } from '../../base/words.js';
import { pathKey } from '../../contract/grid/cell-keys.js';
import { recordedCells } from '../../contract/grid/cells.js';
import { keyLabel } from '../../profile/keys/columns.js';
import { pick, pooled } from '../../profile/statistics.js';
import { sourceKey } from '../../views/cell.js';
import { describes, setEras } from '../edits.js';
import type { Evidence, ReadColumn } from '../evidence/evidence.js';
import { fieldSource } from '../evidence/fields.js';
import type { DriftFinding } from '../finding.js';

const letters = (label: string): string => label.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');

export function missingPaths({ history, fields }: Evidence, { column, present }: ReadColumn): DriftFinding[] {
  // A part of history may well lack a rare key.
  if ((history.range.first ?? history.range.last) !== undefined) return [];
  const cells = recordedCells(column).filter(
    (cell) => !cell.declared && cell.nullRate?.max !== '1' && cell.nullRate?.min !== '1',
  );
  return groupBy(cells, ({ source }) => sourceKey(source)).flatMap((alike): DriftFinding | [] => {
    const [cell] = alike;
    const { source } = cell;
    const slices = alike.flatMap(({ era }) => history.inEra(era.id));
    const { rows, hits } = pooled(pick(present, slices));
    if (source.kind === 'sql' || source.path.length === 0 || rows === 0 || hits > 0) return [];
    if (fieldSource(fields, cell)) return [];
    const name = keyLabel(source.column, source.path);
    const others = fields.filter(
      (it) => !it.isRepeated && it.column.toLowerCase() === source.column.toLowerCase(),
    );
    const [meant, ...rivals] = others.filter((it) => letters(it.name) === letters(name));
    const nearest =
      meant?.name ??
      nearestNames(
        name,
        others.map((it) => it.name),
      )[0];
    const eras = alike.map(({ era }) => era.id);
    // Only a slip of case or punctuation is sure enough to mend.
    const edit =
      meant && rivals.length === 0
        ? describes(
            `Read ${meant.name}.`,
            [setEras(column.name, eras, { path: pathKey(meant.path) })],
            'cells',
          )
        : undefined;
    return {
      kind: 'missing_path',
      check: 'null_rate',
      column: column.name,
      value: name,
      extent: history.extentOf(slices),
      rows,
      message: `${name} matches nothing, which leaves ${column.name} null in every row.`,
      cause: `The path is mistyped, or the key was never written.${nearest ? ` The nearest key is ${nearest}.` : ''}`,
      repair: edit ? undefined : 'Correct "path". If the key is still to come, set null_rate: {max: 1}.',
      edit,
    };
  });
}
