// The tables of a family as one, for the survey to scan.
import { groupBy } from '../../base/collections.js';
import type { Partition } from '../../contract/grid/grid.js';
import { type ColumnType, isNumber, sameType } from '../../contract/values/column-type.js';
import { commonNumberType } from '../../contract/values/type-order.js';
import type { Dialect } from '../../dialects/dialect.js';
import { NULL, where } from '../../sql/conditions.js';
import { type Sql, word } from '../../sql/fragment.js';
import { aliased, select, unionAll } from '../../sql/query.js';
import { sql } from '../../sql/sql.js';
import { readPartition } from '../../views/home-rows.js';
import { tableSql } from '../../warehouse/table.js';
import type { TableColumn } from '../../warehouse/warehouse.js';
import type { Member } from './member.js';

export const [TIME, MEMBER] = [word('erawise_time'), word('erawise_member')];

const keyOf = (name: string): string => name.toLowerCase();

/** One type that tells what the column holds in every table. Where no other does, it is text. */
function united(dialect: Dialect, [first, ...others]: readonly [TableColumn, ...TableColumn[]]): TableColumn {
  const all = [first, ...others];
  const newest = others.at(-1) ?? first;
  if (others.every(({ type }) => sameType(type, first.type))) return newest;
  const type: ColumnType = all.every((column) => isNumber(column.type))
    ? commonNumberType(all.map((column) => column.type))
    : { kind: all.every(({ family }) => family === 'date' || family === 'timestamp') ? 'timestamp' : 'text' };
  const nativeType = String(dialect.typeName(type));
  return { name: newest.name, nativeType, type, family: dialect.profiling.classify(nativeType).family };
}

/** `columns` has each name once, under its newest spelling. `from` has those, `TIME`, and `MEMBER`: a table's place. */
export function unionOf(
  dialect: Dialect,
  members: readonly Member[],
  partition: Partition,
): { columns: TableColumn[]; from: Sql } {
  const owned = members.map(({ columns, time }) =>
    columns.filter(({ name }) => !time.some(({ column }) => keyOf(column) === keyOf(name))),
  );
  const columns = groupBy(owned.flat(), ({ name }) => keyOf(name)).map((alike) => united(dialect, alike));
  const cast = (value: Sql, { type, nativeType }: TableColumn) =>
    sql`cast(${value} as ${dialect.typeName(type.kind === 'other' ? { kind: 'other', name: nativeType } : type)})`;
  const selects = members.map((member, place) => {
    const byName = new Map(owned[place]?.map((column) => [keyOf(column.name), column]));
    const time = readPartition(dialect, partition.type, member.time);
    const values = columns.map((column) => {
      const own = byName.get(keyOf(column.name));
      const stored = own ? dialect.quote(own.name) : NULL;
      const isSame = own && sameType(own.type, column.type);
      const value = isSame
        ? stored
        : own && column.family === 'text'
          ? dialect.asText(stored, own.type)
          : cast(stored, column);
      return aliased(value, dialect.quote(column.name));
    });
    return select({
      items: [aliased(time, TIME), aliased(sql`${place}`, MEMBER), ...values],
      from: tableSql(member.table),
    });
  });
  return { columns, from: sql`(${unionAll(selects)}) members` };
}

/** The rows with no partition are counted together, whatever their table. */
export const memberOfRow: Sql = where(sql`${TIME} is not null`, MEMBER);
