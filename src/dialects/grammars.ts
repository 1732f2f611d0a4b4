/** What lineage must know to read a warehouse's SQL. */
export interface Grammar {
  /** Dialects of the SQL parser, in the order to try them: none of them covers all of a warehouse. */
  readonly parsers: readonly string[];
  /** Whether a select item, or a WHERE, may use the alias of an earlier item. */
  readonly lateralAliases: boolean;
  readonly backslashEscapes: boolean;
  /** The functions that give null for any null here, though most warehouses pass over it. */
  readonly strictFunctions: readonly string[];
  /** The aggregates that make an empty text or list of nulls here, though most warehouses give null. */
  readonly emptyAggregates?: readonly string[];
  /** What starts a comment that runs to the end of its line, besides `--`. */
  readonly lineComment?: '#' | '//';
  /** What stands around a name, where that is not `"`. */
  readonly nameQuote?: '`';
  /** Whether a name with no quotes stands for its upper case. */
  readonly foldsToUpper?: boolean;
}

const standard: Grammar = {
  parsers: ['generic'],
  lateralAliases: false,
  backslashEscapes: false,
  strictFunctions: [],
};
const postgres: Grammar = { ...standard, parsers: ['postgresql', 'generic'] };
const duckdb: Grammar = { ...standard, parsers: ['duckdb', 'generic', 'postgresql'], lateralAliases: true };
// The parser has no dialect for Trino. DuckDB's adds lambdas to the generic one.
const trino: Grammar = {
  ...standard,
  parsers: ['generic', 'duckdb'],
  strictFunctions: ['concat', 'greatest', 'least'],
};
const spark: Grammar = {
  parsers: ['spark', 'databricks'],
  lateralAliases: true,
  backslashEscapes: true,
  strictFunctions: ['concat'],
  emptyAggregates: ['array_agg'],
  nameQuote: '`',
};
const sqlServer: Grammar = { ...standard, parsers: ['mssql', 'generic'] };

const grammars: Readonly<Partial<Record<string, Grammar>>> = {
  duckdb,
  postgres,
  redshift: {
    parsers: ['redshift', 'postgresql', 'generic'],
    lateralAliases: true,
    backslashEscapes: true,
    strictFunctions: ['concat'],
  },
  snowflake: {
    parsers: ['snowflake', 'generic'],
    lateralAliases: true,
    backslashEscapes: true,
    strictFunctions: ['concat', 'concat_ws', 'greatest', 'least'],
    emptyAggregates: ['listagg', 'array_agg'],
    lineComment: '//',
    foldsToUpper: true,
  },
  // No second try: in the other dialects "a" is a name, where here it is a string.
  bigquery: {
    parsers: ['bigquery'],
    lateralAliases: false,
    backslashEscapes: true,
    strictFunctions: ['concat', 'greatest', 'least'],
    lineComment: '#',
    nameQuote: '`',
  },
  spark,
  databricks: { ...spark, parsers: ['databricks', 'spark'] },
  trino,
  athena: trino,
  clickhouse: {
    parsers: ['clickhouse', 'generic'],
    lateralAliases: true,
    backslashEscapes: true,
    strictFunctions: ['concat'],
  },
  sqlserver: sqlServer,
  fabric: sqlServer,
  synapse: sqlServer,
};

/** Reading needs no exact dialect, so an unknown adapter gets the generic grammar. */
export const grammarFor = (adapter = ''): Grammar => grammars[adapter.toLowerCase()] ?? standard;
