// A figure that fails for a whole era may have moved in only a part of it, which is then the finding's date.
import { sumOf } from '../../base/collections.js';
import type { Bounds } from '../../contract/grid/grid.js';
import type { Evidence } from '../evidence/evidence.js';
import type { Violation } from '../evidence/violations.js';

/** A slice's figure, and the rows that it is the mean of. */
interface Point {
  readonly slice: number;
  readonly rows: number;
  readonly figure: number;
}

const rowsOf = (points: readonly Point[]): number => sumOf(points, ({ rows }) => rows);
const meanOf = (points: readonly Point[]): number =>
  sumOf(points, ({ rows, figure }) => rows * figure) / rowsOf(points);

/** A step of over five standard errors, since every place in the era is tried. */
const convincing = 28;

/** Where the figure steps, if it does so by more than its slices vary. */
function stepIn(points: readonly Point[]): number | undefined {
  const [total, mean] = [rowsOf(points), meanOf(points)];
  let [rows, excess, best] = [0, 0, { at: 0, explained: 0 }];
  for (const [index, point] of points.slice(0, -1).entries()) {
    rows += point.rows;
    excess += point.rows * (point.figure - mean);
    const explained = (excess ** 2 * total) / (rows * (total - rows));
    if (explained > best.explained) best = { at: index + 1, explained };
  }
  const rest = sumOf(points, (point) => point.rows * (point.figure - mean) ** 2) - best.explained;
  return best.at > 0 && best.explained * (points.length - 2) > convincing * rest ? best.at : undefined;
}

/** Without the ends that keep to the bounds and that a step sets apart. */
function trimmed(points: readonly Point[], { min, max }: Bounds): readonly Point[] {
  const at = stepIn(points);
  const [outside, other] = [points.slice(0, at), points.slice(at)].filter(
    (side) => meanOf(side) < Number(min ?? -Infinity) || meanOf(side) > Number(max ?? Infinity),
  );
  return at !== undefined && outside && !other ? trimmed(outside, { min, max }) : points;
}

/** The slices that are to blame for a violation of a whole era, and the violation as they alone would have it. */
export function narrowed({ history, columns }: Evidence, violation: Violation) {
  const { era, check, column = '' } = violation;
  const slices = history.inEra(era).filter((slice) => history.isJudged(slice, check, column));
  const read = columns.find((it) => it.column.name === column);
  const cell = read?.column.cells.find((it) => it.era.id === era);
  const bounds = check === 'null_rate' ? cell?.nullRate : check === 'mean' ? cell?.mean : undefined;
  if (!read || !bounds) return { violation, slices };
  const points = slices.flatMap((slice): Point | [] => {
    const { rows = 0, hits = 0 } = read.present[slice] ?? {};
    const { numbers = 0, mean = 0 } = read.values[slice] ?? {};
    const point = check === 'mean' ? { rows: numbers, figure: mean } : { rows, figure: 1 - hits / rows };
    return point.rows > 0 ? { slice, ...point } : [];
  });
  const part = trimmed(points, bounds);
  if (part === points) return { violation, slices };
  const found = check === 'mean' ? String(meanOf(part)) : violation.found;
  return { violation: { ...violation, found, rows: rowsOf(part) }, slices: part.map(({ slice }) => slice) };
}
