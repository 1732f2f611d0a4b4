// The fields of a manifest's entries that erawise reads, in every spelling from v4 to v12.
import * as z from 'zod';

const nodeKinds = ['model', 'seed', 'snapshot', 'source', 'test'] as const;

const batchSizes = ['hour', 'day', 'month', 'year'] as const;
export type BatchSize = (typeof batchSizes)[number];

export interface Microbatch {
  readonly size: BatchSize;
  readonly begin?: string;
}

export interface ManifestNode {
  /** dbt's unique id. */
  readonly id: string;
  readonly kind: (typeof nodeKinds)[number];
  readonly name: string;
  readonly package: string;
  /** For a source, the name of its group: the first argument of `source()`. */
  readonly sourceName?: string;
  readonly version?: string;
  readonly latestVersion?: string;
  /** The file as written, relative to its package, with forward slashes. */
  readonly path: string;
  readonly database?: string;
  readonly schema?: string;
  /** The table's own name: a model's alias, or a source's identifier. */
  readonly identifier: string;
  /** Quoted as dbt writes it in SQL. An ephemeral model has none. */
  readonly relationName?: string;
  readonly materialized?: string;
  readonly uniqueKey: readonly string[];
  readonly fullRefresh?: boolean;
  readonly eventTime?: string;
  /** A source's `loaded_at_field`, which may be any SQL. */
  readonly loadedAt?: string;
  /** The columns by which an external source's files are partitioned. */
  readonly partitionedBy?: readonly string[];
  readonly tags?: readonly string[];
  /** Its package, its folders and its name. */
  readonly fqn?: readonly string[];
  /** Set for a model that dbt builds one batch at a time. */
  readonly microbatch?: Microbatch;
  /** What an incremental model does when its columns change. */
  readonly onSchemaChange?: string;
  /** Whether dbt checks its columns and their types against its YAML. */
  readonly isEnforced?: boolean;
  /** The columns that a snapshot watches: `updated_at` and `check_cols`. */
  readonly watched?: readonly string[];
  /** The names that a snapshot gives to `dbt_valid_to` and its kin, where they are its own. */
  readonly metaColumns?: readonly string[];
  /** For a test: whether a failure is only a warning. */
  readonly onlyWarns?: boolean;
  readonly language: string;
  /** Unique ids. */
  readonly dependsOn: readonly string[];
  readonly rawCode: string;
  /** Absent after `dbt parse`, and for models that the last run did not select. */
  readonly compiledCode?: string;
  /** Only those that YAML declares. The catalog has them all. */
  readonly columns: readonly { readonly name: string; readonly notNull: boolean }[];
  /** Set for a generic test. */
  readonly test?: GenericTest;
}

export interface GenericTest {
  /** `not_null`, `accepted_values`... */
  readonly name: string;
  /** The unique id of what it tests. */
  readonly attachedTo?: string;
  readonly column?: string;
  /** The condition that limits it to some rows. */
  readonly where?: string;
  /** As written in YAML: they may hold Jinja. */
  readonly arguments: Readonly<Record<string, unknown>>;
}

export interface Exposure {
  readonly id: string;
  readonly name: string;
  readonly type?: string;
  readonly path: string;
  readonly owner: { readonly name?: string; readonly email?: string };
  readonly dependsOn: readonly string[];
}

const text = z.string().nullish();
const version = z.union([z.string(), z.number()]).nullish();
const dependsOn = z.object({ nodes: z.array(z.string()).nullish() }).nullish();
/** dbt does not check most config values, so one of a strange type counts as absent. */
const loose = <T extends z.ZodType>(type: T) => type.optional().catch(undefined);
const forwardSlashes = (path: string | null | undefined): string => (path ?? '').replaceAll('\\', '/');

const none: readonly never[] = [];
const listOf = (names: string | readonly string[] = none): readonly string[] =>
  typeof names === 'string' ? [names] : names;

const nodeFields = z.object({
  resource_type: z.enum(nodeKinds),
  name: z.string(),
  package_name: z.string(),
  source_name: text,
  version,
  latest_version: version,
  original_file_path: text,
  database: text,
  schema: text,
  alias: text,
  identifier: text,
  relation_name: text,
  language: text,
  loaded_at_field: text,
  external: loose(z.object({ partitions: z.array(z.object({ name: z.string() })) })),
  tags: loose(z.array(z.string())),
  fqn: loose(z.array(z.string())),
  config: z
    .object({
      materialized: loose(z.string()),
      unique_key: loose(z.union([z.string(), z.array(z.string())])),
      full_refresh: loose(z.boolean()),
      incremental_strategy: loose(z.string()),
      event_time: loose(z.string()),
      loaded_at_field: loose(z.string()),
      batch_size: loose(z.enum(batchSizes)),
      begin: loose(z.string()),
      where: loose(z.string()),
      on_schema_change: loose(z.string()),
      contract: loose(z.object({ enforced: z.boolean() })),
      updated_at: loose(z.string()),
      check_cols: loose(z.union([z.string(), z.array(z.string())])),
      snapshot_meta_column_names: loose(z.record(z.string(), text)),
      severity: loose(z.string()),
    })
    .nullish(),
  depends_on: dependsOn,
  raw_code: text,
  raw_sql: text,
  compiled_code: text,
  compiled_sql: text,
  columns: z
    .record(z.string(), z.object({ constraints: loose(z.array(z.object({ type: z.string() }))) }))
    .nullish(),
  attached_node: text,
  column_name: text,
  test_metadata: z.object({ name: text, kwargs: z.record(z.string(), z.unknown()).nullish() }).nullish(),
});
type NodeFields = z.output<typeof nodeFields>;

export const isKnownKind = (type: unknown): boolean => nodeKinds.some((kind) => kind === type);

/** Compiled, since a large project has tens of thousands. */
export const nodeEntry = z.compile(nodeFields);

/** `dbt show` leaves its preview in the manifest: the model inside this very spacing, with a LIMIT that is not its own. */
const withoutPreview = (compiled: string): string =>
  /^\n {2}\n {2}(.*)\n {2}\n {2}limit \d+\n$/s.exec(compiled)?.[1] ?? compiled;

export const nodeOf = (id: string, node: NodeFields): ManifestNode => ({
  id,
  kind: node.resource_type,
  name: node.name,
  package: node.package_name,
  sourceName: node.source_name ?? undefined,
  version: node.version?.toString(),
  latestVersion: node.latest_version?.toString(),
  path: forwardSlashes(node.original_file_path),
  database: node.database || undefined,
  schema: node.schema ?? undefined,
  identifier: node.identifier || node.alias || node.name,
  relationName: node.relation_name || undefined,
  materialized: node.config?.materialized,
  uniqueKey: listOf(node.config?.unique_key),
  fullRefresh: node.config?.full_refresh,
  eventTime: node.config?.event_time,
  loadedAt: node.config?.loaded_at_field ?? node.loaded_at_field ?? undefined,
  partitionedBy: node.external?.partitions.map(({ name }) => name),
  tags: node.tags,
  fqn: node.fqn,
  microbatch: microbatchOf(node),
  onSchemaChange: node.config?.on_schema_change,
  isEnforced: node.config?.contract?.enforced,
  watched: listOf(node.config?.updated_at).concat(listOf(node.config?.check_cols)),
  metaColumns: metaColumnsOf(node),
  onlyWarns: node.config?.severity?.toLowerCase() === 'warn',
  language: node.language ?? 'sql',
  dependsOn: [...new Set(node.depends_on?.nodes)],
  rawCode: node.raw_code ?? node.raw_sql ?? '',
  compiledCode: withoutPreview(node.compiled_code ?? node.compiled_sql ?? '') || undefined,
  columns: Object.entries(node.columns ?? {}).map(([name, { constraints }]) => ({
    name,
    notNull: constraints?.some(({ type }) => type === 'not_null' || type === 'primary_key') ?? false,
  })),
  test: genericTest(node),
});

const metaColumnsOf = ({ config }: NodeFields): readonly string[] =>
  config?.snapshot_meta_column_names
    ? Object.values(config.snapshot_meta_column_names).flatMap((name) => name ?? [])
    : none;

const microbatchOf = ({ config }: NodeFields): Microbatch | undefined =>
  config?.materialized === 'incremental' && config.incremental_strategy === 'microbatch' && config.batch_size
    ? { size: config.batch_size, begin: config.begin }
    : undefined;

function genericTest(node: NodeFields): GenericTest | undefined {
  if (!node.test_metadata?.name) return undefined;
  const kwargs = node.test_metadata.kwargs ?? {};
  const column = node.column_name ?? kwargs.column_name;
  return {
    name: node.test_metadata.name,
    // Source tests and old manifests have no attached_node. dbt renders the tested model's ref last.
    attachedTo: node.attached_node ?? testedAmong(node.depends_on?.nodes ?? [], kwargs.model),
    column: typeof column === 'string' ? column : undefined,
    where: node.config?.where,
    arguments: kwargs,
  };
}

function testedAmong(parents: readonly string[], model: unknown): string | undefined {
  const isSource = typeof model === 'string' && model.includes('source(');
  return parents.findLast((id) => id.startsWith('source.') === isSource) ?? parents.at(-1);
}

export const exposureEntry = z
  .object({
    name: z.string(),
    type: text,
    original_file_path: text,
    owner: z.object({ name: text, email: z.union([z.string(), z.array(z.string())]).nullish() }).nullish(),
    depends_on: dependsOn,
  })
  .transform((exposure): Omit<Exposure, 'id'> => ({
    name: exposure.name,
    type: exposure.type ?? undefined,
    path: forwardSlashes(exposure.original_file_path),
    owner: {
      name: exposure.owner?.name ?? undefined,
      email: [exposure.owner?.email ?? []].flat().join(', ') || undefined,
    },
    dependsOn: exposure.depends_on?.nodes ?? [],
  }));

export const disabledEntry = z
  .array(z.object({ original_file_path: text }).transform((node) => forwardSlashes(node.original_file_path)))
  .catch([]);
