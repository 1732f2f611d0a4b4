// The models of a contract, as queries.
import { sumOf } from '../base/collections.js';
import { quarantineSql, reconciledSql } from '../checks/quarantine.js';
import { hasLabel } from '../contract/grid/cells.js';
import type { Grid } from '../contract/grid/grid.js';
import { type Labels, modelNames } from '../contract/grid/names.js';
import { joined, newline, type Sql, verbatim } from '../sql/fragment.js';
import { jinja, jinjaTag } from '../sql/macros.js';
import { byEra } from '../views/by-era.js';
import type { TableContext } from '../views/context.js';
import { flatByEra } from '../views/flat.js';

export interface Model {
  readonly name: string;
  readonly materialized: Grid['materialized'] | 'ephemeral';
  readonly purpose: string;
  readonly query: Sql;
  /** The count of its columns. */
  readonly width: number;
}

/** Makes the by-era model a parent in dbt's graph, without the WITH that a ref to it brings when the model runs. */
const withParent = (query: Sql, byEraName: string): Sql =>
  joined(
    [
      verbatim('-- The subquery repeats the by-era model, since a WITH would slow every read of this view.'),
      jinjaTag(`set parent = none if execute else ref('${byEraName}')`),
      query,
    ],
    newline,
  );

/** The by-era model, and then those that read it. */
export function modelsOf(context: TableContext, labels: Labels): [Model, ...Model[]] {
  const { name, columns, materialized, onViolation } = context.grid;
  const names = modelNames(name);
  const from = jinja(`ref('${names.byEra}')`);
  const flat = flatByEra(context);
  // The partition and the era come first.
  const width = 2 + sumOf(columns, (column) => 1 + Number(column.hasState) + Number(hasLabel(column)));
  const quarantine = (): Model => ({
    name: names.quarantine,
    materialized,
    purpose: `The partitions held back from ${names.reconciled}.`,
    query: quarantineSql(context, labels, from),
    width: width + 1,
  });
  return [
    {
      name: names.byEra,
      materialized: 'ephemeral',
      purpose: 'Each raw row, with its era and each column as that era is read.',
      ...byEra(context),
    },
    {
      name: names.reconciled,
      materialized,
      purpose: 'Every era in one schema. A __state column says why a value is null.',
      query: flat
        ? withParent(reconciledSql(context, labels, flat), names.byEra)
        : reconciledSql(context, labels, from),
      width,
    },
    ...(onViolation === 'quarantine' ? [quarantine()] : []),
  ];
}
