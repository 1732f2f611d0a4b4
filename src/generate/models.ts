// The models of a contract, as queries.
import { quarantineSql, reconciledSql } from '../checks/quarantine.js';
import type { Grid } from '../contract/grid/grid.js';
import { type Labels, modelNames } from '../contract/grid/names.js';
import type { Sql } from '../sql/fragment.js';
import { jinja } from '../sql/macros.js';
import { byEraSql } from '../views/by-era.js';
import type { TableContext } from '../views/context.js';

export interface Model {
  readonly name: string;
  readonly materialized: Grid['materialized'] | 'ephemeral';
  readonly purpose: string;
  readonly query: Sql;
}

/** The by-era model, and then those that read it. */
export function modelsOf(context: TableContext, labels: Labels): [Model, ...Model[]] {
  const { name, materialized, onViolation } = context.grid;
  const names = modelNames(name);
  const byEra = jinja(`ref('${names.byEra}')`);
  const quarantine = (): Model => ({
    name: names.quarantine,
    materialized,
    purpose: `The partitions held back from ${names.reconciled}.`,
    query: quarantineSql(context, labels, byEra),
  });
  return [
    {
      name: names.byEra,
      materialized: 'ephemeral',
      purpose: 'Each raw row, with its era and each column as that era is read.',
      query: byEraSql(context),
    },
    {
      name: names.reconciled,
      materialized,
      purpose: 'Every era in one schema. A __state column says why a value is null.',
      query: reconciledSql(context, labels, byEra),
    },
    ...(onViolation === 'quarantine' ? [quarantine()] : []),
  ];
}
