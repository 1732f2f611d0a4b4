// Nothing reads a misspelt column, so a slip of the finger must not earn the answer "unaffected".
import { InputError, type Problem } from '../../base/problem.js';
import { suggestion } from '../../base/words.js';
import type { Grid } from '../../contract/grid/grid.js';
import { versionColumns } from '../../contract/grid/homes.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import type { Lineage } from '../../lineage/lineage.js';
import { certainty } from '../../lineage/relation.js';
import { wordsIn } from '../../lineage/unseen.js';
import { nodeName } from '../models/model.js';
import type { Proposal } from './change.js';

interface Named {
  readonly nodes: readonly ManifestNode[];
  readonly column: string;
  /** Set when the user named the contract. */
  readonly grid?: Grid;
  readonly proposal: Proposal;
  readonly isInContract: boolean;
}

/** Throws when the column cannot be the one meant. Warns when nothing shows that it exists. */
export function checkColumn(
  { nodes, column, grid, proposal, isInContract }: Named,
  lineage: Lineage,
): Problem[] {
  const [node] = nodes;
  if (!node) return [];
  const name = column.toLowerCase();
  const table = grid?.name ?? nodeName(node);
  const relation = lineage.relation(node);
  const outputs =
    grid?.columns.filter(({ cells }) =>
      cells.some(({ recorded, era }) => recorded && era.stage !== 'planned'),
    ) ?? [];
  const known = [...relation.fields(), ...outputs].map((field) => field.name.toLowerCase());
  const exists = isInContract || known.includes(name) || relation.find(name)?.certainty === certainty.sure;
  if (proposal.kind === 'add') {
    if (!exists) return [];
    const help = 'For "add", give the name of the new column.';
    throw new InputError({
      code: 'column-exists',
      message: `${table} has a column ${column} already.`,
      help,
    });
  }
  if (exists || (grid && wordsIn(expressionsOf(grid).join()).has(name))) return [];
  const isMentioned = (lineage.manifest.children.get(node.id) ?? []).some((child) =>
    wordsIn(child.compiledCode ?? child.rawCode).has(name),
  );
  if (isMentioned && !(relation.complete && lineage.hasSql(node))) return [];
  const help = [
    ...(known.length > 0 ? [suggestion(column, [...new Set(known)])] : []),
    'If the table does have it, run "dbt docs generate", which lists its columns.',
  ].join(' ');
  if (relation.complete || grid)
    throw new InputError({ code: 'unknown-column', message: `${table} has no column ${column}.`, help });
  return [
    {
      code: 'unconfirmed-column',
      message: `Nothing shows that ${table} has a column ${column}: check the spelling.`,
      help,
    },
  ];
}

/** Where a contract names a column other than in a cell's `column`. */
const expressionsOf = ({ partition, version, where, eras, columns }: Grid): (string | undefined)[] => [
  partition.column,
  ...eras.flatMap((era) => era.partition ?? []).map(({ column }) => column),
  ...versionColumns(version),
  version.kind === 'sql' ? version.sql : undefined,
  where,
  ...eras.map((era) => era.where),
  ...columns.flatMap(({ cells }) =>
    cells.map(({ source }) => (source.kind === 'sql' ? source.sql : undefined)),
  ),
];
