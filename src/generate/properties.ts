// The YAML beside a contract's models: tests, descriptions, and who answers for the table.
import { groupBy, isRecord } from '../base/collections.js';
import type { Problem } from '../base/problem.js';
import { suggestion } from '../base/words.js';
import type { DbtProperties, Grid } from '../contract/grid/grid.js';
import { type Labels, modelNames } from '../contract/grid/names.js';
import { relationText } from '../contract/values/relation-name.js';
import { enforcedBy } from '../dbt/enforced-contracts.js';
import type { Dialect } from '../dialects/dialect.js';
import { isBare, isPlainIdentifier, storedName } from '../dialects/identifier.js';
import { dbtYaml } from '../yaml/print.js';
import type { Platform } from './header.js';
import { printed } from './jinja-writer.js';
import { escapeJinja } from './jinja.js';
import {
  byName,
  listedColumns,
  nameKey,
  type OutputColumn,
  outputColumns,
  paragraphs,
  untypedColumns,
  userProperties,
} from './output-columns.js';
import type { Test } from './tests.js';

export interface PropertySettings {
  readonly dialect: Dialect;
  readonly platform: Platform;
  readonly labels: Labels;
  /** Whether dbt_project.yml enforces the contract of a generated model. */
  readonly isEnforced?: (model: string) => boolean;
}

export function propertiesYaml(grid: Grid, tests: readonly Test[], settings: PropertySettings): string {
  const names = modelNames(grid.name);
  const testEntries = (own: readonly Test[]) => ({
    [settings.platform.beforeDbt18 ? 'tests' : 'data_tests']: own.map(({ generic, name, severity }) => ({
      [generic]: { name, config: { severity, tags: ['erawise'] } },
    })),
  });
  const tableTests = tests.filter((test) => !test.column);
  const columns = groupBy(
    tests.filter((test) => test.column),
    (test) => test.column ?? '',
  );
  const byEra = {
    name: names.byEra,
    description: escapeJinja(
      `The raw rows of ${relationText(grid.relation)}, each with its era. Only tests should read it.`,
    ),
    // It would inherit the folder's, though its columns are ours to change.
    config: { contract: { enforced: false } },
    ...(tableTests.length > 0 && testEntries(tableTests)),
    ...(columns.length > 0 && {
      columns: columns.map((own) => ({ name: own[0].column, ...testEntries(own) })),
    }),
  };
  const models = [
    byEra,
    reconciledEntry(grid, settings),
    ...(grid.onViolation === 'quarantine' ? [quarantineEntry(grid, settings)] : []),
  ];
  return dbtYaml({ version: 2, models });
}

function governance({ status, owner, consumers, reviewed, compatibility }: Grid): DbtProperties {
  const escaped = (value: unknown): unknown =>
    JSON.parse(
      JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? escapeJinja(item) : item)),
    );
  const listed = consumers.map(({ name, contact, columns }) => ({ name, contact, columns }));
  return escaped({
    owner,
    consumers: listed.length > 0 ? listed : undefined,
    status,
    reviewed,
    compatibility,
  }) as DbtProperties;
}

/** What the contract's `dbt` key says is dbt's own language, and goes in unescaped. Its description leads ours. */
function withUserProperties(
  ours: { name: string; description: string },
  user: DbtProperties = {},
): Record<string, unknown> {
  const lead = typeof user.description === 'string' ? `${user.description}\n\n` : '';
  return {
    ...ours,
    ...user,
    name: ours.name,
    description: lead + escapeJinja(ours.description),
  };
}

/** A column's name and type. Both are there even if nothing enforces them, since only dbt can always tell. */
function columnKeys({ name, quote, type }: OutputColumn, dialect: Dialect, isEnforced: boolean) {
  // To enforce a contract, dbt writes the names into SQL, reserved words too.
  const isQuoted = isEnforced ? !isBare(name, quote) : quote === true || !isPlainIdentifier(name);
  return {
    name: escapeJinja(isQuoted ? storedName(dialect, name, quote) : name),
    ...(isQuoted && { quote: true }),
    data_type: type && escapeJinja(printed(dialect.typeName(type))),
  };
}

function quarantineEntry(grid: Grid, settings: PropertySettings): DbtProperties {
  const { dialect, labels } = settings;
  const names = modelNames(grid.name);
  const isEnforced = enforcedModels(grid, settings).includes(names.quarantine);
  const reason: OutputColumn = {
    name: 'quarantine_reason',
    description: 'A row check that the partition breaks, and what was found.',
    type: { kind: 'text' },
  };
  return {
    name: names.quarantine,
    description: `The partitions held back from ${names.reconciled}, in the same columns.`,
    config: { meta: governance(grid) },
    columns: [
      ...outputColumns(grid, dialect, labels).map((output) => {
        const keys = columnKeys(output, dialect, isEnforced);
        return { ...keys, data_type: userProperties(grid, output).data_type ?? keys.data_type };
      }),
      { ...columnKeys(reason, dialect, isEnforced), description: reason.description },
    ],
  };
}

function reconciledEntry(grid: Grid, settings: PropertySettings): DbtProperties {
  const { dialect, labels } = settings;
  const name = modelNames(grid.name).reconciled;
  const isEnforced = enforcedModels(grid, settings).includes(name);
  const { meta, config, ...rest } = grid.dbt;
  const userConfig = isRecord(config) ? config : {};
  const about = `${relationText(grid.relation)} across its eras, in one schema.`;
  return {
    ...withUserProperties({ name, description: paragraphs(grid.description, about) }, rest),
    // dbt refuses a meta in both places, and since 1.10 wants it under config.
    config: { ...userConfig, meta: Object.assign(governance(grid), meta, userConfig.meta) },
    columns: outputColumns(grid, dialect, labels).map((output) =>
      withUserProperties(
        { ...columnKeys(output, dialect, isEnforced), description: output.description },
        userProperties(grid, output),
      ),
    ),
  };
}

/** The models that dbt will hold to the columns and types in their YAML. */
function enforcedModels(grid: Grid, { isEnforced }: PropertySettings): string[] {
  const { reconciled, quarantine } = modelNames(grid.name);
  return [
    ...((enforcedBy(grid.dbt.config) ?? enforcedBy(grid.dbt) ?? isEnforced?.(reconciled))
      ? [reconciled]
      : []),
    ...(grid.onViolation === 'quarantine' && isEnforced?.(quarantine) ? [quarantine] : []),
  ];
}

/** What the contract's `dbt` keys say that would not reach dbt, and what dbt would miss in them. */
export function propertyProblems(grid: Grid, settings: PropertySettings): Problem[] {
  const { dbt, at } = grid;
  const problems: Problem[] = [];
  if (isRecord(dbt.config) && 'materialized' in dbt.config) {
    problems.push({
      code: 'materialized-in-dbt',
      at,
      message: 'The "materialized" under dbt.config would be ignored.',
      help: 'Set it at the top of the contract. For an incremental table, put a model of your own on the view.',
    });
  }
  const listed = listedColumns(grid);
  const [enforced] = enforcedModels(grid, settings);
  const outputs = listed.length > 0 || enforced ? outputColumns(grid, settings.dialect, settings.labels) : [];
  if (enforced) problems.push(...untypedColumns(grid, outputs, enforced));
  const [outputsByName, firsts] = [byName(outputs), byName(listed)];
  for (const entry of listed) {
    const output = outputsByName.get(nameKey(entry));
    const [first, name] = [firsts.get(nameKey(entry)), String(entry.name)];
    if (!output) {
      const message = `dbt.columns lists ${name}, which is no column of ${modelNames(grid.name).reconciled}.`;
      const known = outputs.map((column) => column.name);
      const help = `${suggestion(name, known)} It is a list, and each entry has a "name".`.trim();
      problems.push({ code: 'unknown-dbt-column', at, message, help });
    } else if (first !== entry || Object.keys(output.column?.dbt ?? {}).some((key) => key in entry)) {
      const message = `The dbt properties of ${name} are set in two places, and one would be lost.`;
      problems.push({ code: 'repeated-dbt-column', at, message, help: 'Keep them in one.' });
    }
  }
  return problems;
}
