// From grids to the files that hold them. Equal input gives equal bytes.
import { isRecord } from '../base/collections.js';
import { allOrProblems, InputError, type Problem } from '../base/problem.js';
import { acceptedValues, hasLabel } from '../contract/grid/cells.js';
import type { Grid } from '../contract/grid/grid.js';
import { type Labels, modelNames } from '../contract/grid/names.js';
import type { Dialect } from '../dialects/dialect.js';
import { indent, sequence, verbatim } from '../sql/fragment.js';
import type { TableContext } from '../views/context.js';
import { engineWarnings } from './engine-limits.js';
import { header } from './header.js';
import { jinjaList, JinjaWriter, printed } from './jinja-writer.js';
import { relationCall, unionLoop } from './jinja.js';
import { modelsOf } from './models.js';
import { propertiesYaml, propertyProblems, type PropertySettings } from './properties.js';
import { fillTemplate } from './templates.js';
import { testMacros, testsOf } from './tests.js';

export interface Layout extends PropertySettings {
  readonly tests: 'separate' | 'combined';
  /** The two folders that erawise owns, relative to the project. */
  readonly modelFolder: string;
  readonly macroFolder: string;
}

export interface GeneratedFile {
  readonly path: string;
  /** As bytes, which take a fraction of the memory that text built from many pieces does. */
  readonly content: Buffer;
}

export interface Generated {
  readonly files: readonly GeneratedFile[];
  /** The names that dbt will see, each with its contract. */
  readonly nodes: readonly {
    readonly kind: 'model' | 'test';
    readonly name: string;
    readonly contract: Pick<Grid, 'name' | 'at'>;
  }[];
  /** What the warehouse will refuse. */
  readonly warnings: readonly Problem[];
}

const commented = (mark: string, lines: readonly string[]) =>
  lines.map((line) => `${mark} ${line}`).join('\n');

function macroFile(path: string, head: readonly string[], macros: readonly string[]): GeneratedFile {
  return { path, content: Buffer.from(`{# ${head.join('\n   ')} #}\n\n${macros.join('\n\n')}\n`) };
}

export function generateFiles(grids: readonly Grid[], layout: Layout): Generated {
  const writer = new JinjaWriter();
  const parts = allOrProblems(grids.map((grid) => () => contractFiles(writer, grid, layout)));
  const lead = '    {%- set contracts = ';
  const contracts = printed(
    sequence([verbatim(lead), indent(jinjaList(grids.map(({ name }) => `'${name}'`))), verbatim(' -%}')]),
  );
  const shared = Object.entries({
    checks: writer.macrosIn('checks'),
    conversions: writer.macrosIn('conversions'),
    variables: [fillTemplate('variables.sql', { contracts }).trimEnd()],
    windows: [fillTemplate('windows.sql', {}).trimEnd()],
  }).flatMap(([name, macros]) => {
    const path = `${layout.macroFolder}/${name}.sql`;
    return macros.length > 0 ? macroFile(path, header(path, layout.platform), macros) : [];
  });
  return {
    files: [...parts.flatMap((part) => part.files), ...shared],
    nodes: parts.flatMap((part) => part.nodes),
    warnings: parts.flatMap((part) => part.warnings),
  };
}

function contractFiles(writer: JinjaWriter, grid: Grid, layout: Layout): Generated {
  const { dialect, platform, labels, modelFolder, macroFolder } = layout;
  const problems = [...labelProblems(grid, labels), ...propertyProblems(grid, layout)];
  if (problems.length > 0) throw new InputError(problems);

  const context: TableContext = { grid, dialect, relation: relationCall, unionOver: unionLoop };
  const names = modelNames(grid.name);
  const models = modelsOf(context, labels);
  const tests = testsOf(context, layout.tests);
  const head = (path: string) => header(path, platform, grid.at.file);
  const modelFiles = models.map(({ name, purpose, query, ...model }) => {
    const path = `${modelFolder}/${name}.sql`;
    const values = {
      config: modelConfig(dialect, model.materialized, name === names.reconciled ? grid.dbt.config : {}),
      header: commented('--', [...head(path), purpose]),
      query: printed(writer.template(query)),
    };
    return { path, content: Buffer.from(fillTemplate('model.sql', values)) };
  });
  const [yamlPath, testsPath] = [`${modelFolder}/${grid.name}.yml`, `${macroFolder}/${grid.name}_tests.sql`];
  const yaml = `${commented('#', head(yamlPath))}\n${propertiesYaml(grid, tests, layout)}`;
  const contract = { name: grid.name, at: grid.at };
  const aboutRefs = 'Each test refs the reconciled model, so that a failure stops whatever is built from it.';
  return {
    files: [
      ...modelFiles,
      { path: yamlPath, content: Buffer.from(yaml) },
      macroFile(testsPath, [...head(testsPath), aboutRefs], testMacros(writer, context, tests)),
    ],
    nodes: [
      ...models.map(({ name }) => ({ kind: 'model' as const, name, contract })),
      ...tests.map(({ name }) => ({ kind: 'test' as const, name, contract })),
    ],
    warnings: engineWarnings(context, { models, tests }),
  };
}

/** The arguments of config(). They outrank the YAML, so a default that the contract sets there is left out. */
function modelConfig({ viewConfig = {} }: Dialect, materialized: string, own: unknown): string {
  const defaults = Object.entries(materialized === 'view' ? viewConfig : {})
    .filter(([key]) => !(isRecord(own) && key in own))
    .map(([key, value]) => `${key}=${value}`);
  return [`materialized='${materialized}'`, ...defaults].join(', ');
}

function labelProblems(grid: Grid, labels: Labels): Problem[] {
  return grid.columns.filter(hasLabel).flatMap((column) =>
    (['not_recorded', 'unknown', 'unknown_era'] as const)
      .filter((key) => acceptedValues(column)?.includes(labels[key]))
      .map((key) => ({
        code: 'label-is-a-value',
        at: column.at,
        message: `"${labels[key]}" is a value of ${column.name} and also a label for no value, so the two would be counted together.`,
        help: `Reword the label in erawise.yml, such as labels: {${key}: '(${labels[key]})'}.`,
      })),
  );
}
