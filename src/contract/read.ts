import { parse } from 'yaml';
import { isRecord } from '../base/collections.js';
import { InputError } from '../base/problem.js';
import { counted } from '../base/words.js';
import { parseYamlFile, type YamlFile, yamlLimits } from '../yaml/file.js';
import { type Mistake, problemsOf } from '../yaml/validate.js';
import type { DbtProperties, Grid } from './grid/grid.js';
import { resolveColumn } from './resolve/column.js';
import type { Resolving } from './resolve/context.js';
import { doubtsOf } from './resolve/doubts.js';
import { resolveEras, resolvePartition, resolveVersion } from './resolve/eras.js';
import { checkTable, resolveAcknowledgements } from './resolve/table-rules.js';
import type { ContractInput } from './schema/schema.js';
import { readShape } from './schema/validate.js';
import { isFamily } from './values/relation-name.js';

export const contractLimits = { eras: 1_000, columns: 10_000, cells: 500_000 };

/** Resolves a contract's text to its grid. Throws an InputError that holds every mistake in it. */
export function readContract(file: string, text: string): Grid {
  const yaml = parseYamlFile(file, text, { isTyped: true });
  mustBeWithinLimits(yaml.data, file);
  const { input, mistakes } = readShape(yaml);
  const grid = input && resolveGrid(input, startResolving(yaml, mistakes), doubtsOf(input, yaml));
  if (grid && mistakes.length === 0) return grid;
  const position = ({ at }: Mistake) => (at?.line ?? 0) * 1e4 + (at?.column ?? 0);
  throw new InputError(problemsOf(mistakes.toSorted((a, b) => position(a) - position(b))));
}

function mustBeWithinLimits(data: unknown, file: string): void {
  const sizeOf = (key: string) =>
    isRecord(data) && data[key] instanceof Object ? Object.keys(data[key]).length : 0;
  const [eras, columns] = [sizeOf('eras'), sizeOf('columns')];
  const limits = contractLimits;
  if (eras <= limits.eras && columns <= limits.columns && eras * columns <= limits.cells) return;
  throw new InputError({
    code: 'limit',
    at: { file },
    message: `The contract has ${counted(eras, 'era')} and ${counted(columns, 'column')}.`,
    help: `The limits are ${counted(limits.eras, 'era')}, ${counted(limits.columns, 'column')} and ${counted(limits.cells, 'cell')}. Merge eras that read alike with "versions", or split the contract.`,
  });
}

function startResolving(yaml: YamlFile, mistakes: Mistake[]): Resolving {
  const reported = new Set<string>();
  const malformed = mistakes.map(({ path }) => path);
  let typed: unknown;
  return {
    locate: yaml.locate,
    report(code, path, message, help) {
      // A key that many eras inherit is wrong once.
      const identity = JSON.stringify([
        code,
        path,
        code === 'bad-value' || code === 'unknown-column' ? message : '',
      ]);
      if (!reported.has(identity)) mistakes.push({ code, path, at: yaml.locate(path), message, help });
      reported.add(identity);
      if (code === 'bad-start') malformed.push(path);
    },
    isBroken: (path) => malformed.some((other) => path.every((step, index) => other[index] === step)),
    dbtProperties(path): DbtProperties {
      // dbt reads YAML 1.1, but a date has to stay as it is written, and `y` and `n` are no booleans to it.
      typed ??= parse(yaml.text, {
        version: '1.1',
        maxAliasCount: yamlLimits.expansions,
        uniqueKeys: false,
        // Or a column named `no` or `007` would not be found.
        stringKeys: true,
        logLevel: 'silent',
        customTags: (tags) =>
          tags.flatMap((tag) => {
            if (typeof tag === 'string' || tag.collection) return tag;
            if (tag.tag.endsWith(':timestamp')) return [];
            return tag.tag.endsWith(':bool')
              ? { ...tag, test: new RegExp(`(?=..)${tag.test?.source ?? ''}`) }
              : tag;
          }),
      });
      const found = path.reduce<unknown>(
        (node, step) => (isRecord(node) ? node[String(step)] : undefined),
        typed,
      );
      return isRecord(found) ? found : {};
    },
  };
}

function resolveGrid(input: ContractInput, resolving: Resolving, doubts: Grid['doubts']): Grid {
  const { locate } = resolving;
  const partition = resolvePartition(input);
  const eras = resolveEras(input, partition, resolving);
  const columns = Object.entries(input.columns).map(([name, column]) =>
    resolveColumn(name, column, eras, resolving),
  );
  // An object lists keys such as 2024 first, whatever their place in the file.
  if (columns.some(({ name }) => /^\d+$/.test(name))) {
    columns.sort(
      ({ at: a }, { at: b }) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0),
    );
  }
  const { name, description, where, materialized, key, compatibility, status, owner, reviewed } = input;
  const family = isFamily(input.relation) ? input.relation : undefined;
  const newest = eras.findLast((era) => !era.stage) ?? eras.at(-1);
  const relation = (family && newest?.relations?.at(-1)) ?? input.relation;
  const { freshness, volume, complete = false, calendar = 'daily', unique = false } = input.guarantees ?? {};
  const grid: Grid = {
    ...{ name, description, relation, family, where, partition, eras, columns, materialized, key },
    ...{ compatibility, status, owner, reviewed, doubts },
    at: locate(['name']),
    version: resolveVersion(input, resolving),
    dbt: input.dbt ? resolving.dbtProperties(['dbt']) : {},
    acknowledge: resolveAcknowledgements(input, partition, resolving),
    ignore: input.ignore,
    seenThrough: input.seen_through,
    onViolation: input.on_violation,
    severity: input.severity ?? {},
    guarantees: { freshnessHours: freshness, volume, complete, calendar, unique },
    consumers: input.consumers.map((consumer, index) => ({ ...consumer, at: locate(['consumers', index]) })),
  };
  checkTable(grid, resolving);
  return grid;
}
