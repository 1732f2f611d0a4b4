// The things that get linted: models, and the `sql` of contracts.
import { resolve } from 'node:path';
import { readText } from '../base/files.js';
import type { Location } from '../base/problem.js';
import { recordedCells } from '../contract/grid/cells.js';
import type { Cell, Grid } from '../contract/grid/grid.js';
import { modelNames } from '../contract/grid/names.js';
import { findNode, type ManifestNode } from '../dbt/manifest.js';
import type { Lineage } from '../lineage/lineage.js';
import { lineAndColumn } from '../parse/tokens.js';

/** A file, and the SQL in it. */
export interface LintedFile {
  readonly file: string;
  readonly source: string;
  /** dbt's unique id. */
  readonly model: string;
  readonly pieces: readonly Piece[];
}

export interface Piece {
  readonly node: ManifestNode;
  readonly cell?: Cell;
  /** From an offset in the SQL that was parsed. */
  readonly locate: (at: number) => Required<Location>;
}

export function lintedModel(lineage: Lineage, node: ManifestNode): LintedFile {
  return {
    file: lineage.file(node),
    // Not held here, so that the lineage can let go of it.
    get source() {
      return lineage.text(node).source;
    },
    model: node.id,
    pieces: [{ node, locate: (at) => lineage.locate(node, at) }],
  };
}

/** Each `sql` is read as a model that selects it from the contract's relation. */
export function lintedContract(lineage: Lineage, grid: Grid, dir: string): LintedFile {
  const { manifest } = lineage;
  const { file } = grid.at;
  const source = readText(resolve(dir, file), file);
  const name = modelNames(grid.name).reconciled;
  const model =
    findNode(manifest, { kind: 'ref', name })?.id ?? `model.${manifest.projectName ?? ''}.${name}`;
  const pieces = grid.columns.flatMap((column) =>
    recordedCells(column).flatMap((cell): Piece[] => {
      if (cell.source.kind !== 'sql') return [];
      const { sql, at: key } = cell.source;
      const table = findNode(manifest, cell.era.relations?.at(-1) ?? grid.relation);
      const code = `select ${sql}\nfrom ${table?.identifier.match(/^\w+$/)?.[0] ?? 'unknown_table'}`;
      const node: ManifestNode = {
        id: model,
        kind: 'model',
        name,
        identifier: name,
        package: manifest.projectName ?? '',
        path: file,
        language: 'sql',
        rawCode: code,
        dependsOn: table ? [table.id] : [],
        uniqueKey: [],
        columns: [],
      };
      return [
        { node, cell, locate: (at) => ({ file, ...lineAndColumn(source, inYaml(source, key, code, at)) }) },
      ];
    }),
  );
  return { file, source, model, pieces };
}

/** YAML folds and escapes its strings, so the word at `at` is found again by counting its like from the key. */
function inYaml(source: string, { line = 1, column = 1 }: Location, code: string, at: number): number {
  const key = source.split('\n', line - 1).reduce((offset, text) => offset + text.length + 1, column - 1);
  const word = new RegExp(String.raw`\b${/\w*/.exec(code.slice(at))?.[0] ?? ''}\b`, 'g');
  const earlier = code.slice(0, at).match(word)?.length ?? 0;
  return key + ([...source.slice(key, key + code.length * 4).matchAll(word)][earlier]?.index ?? 0);
}
