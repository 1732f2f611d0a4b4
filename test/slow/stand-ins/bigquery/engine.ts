// ZetaSQL, Google's open analyser and reference evaluator of BigQuery's SQL. It runs only queries, so the tables
// are kept here.
import { dialectFor } from '../../../../src/dialects/registry.js';
import { call, messages } from './zetasql.js';

// Only what BigQuery has too.
const features =
  `ANALYTIC_FUNCTIONS NUMERIC_TYPE BIGNUMERIC_TYPE JSON_TYPE CIVIL_TIME WITH_ON_SUBQUERY IS_DISTINCT
  GROUP_BY_ROLLUP GROUPING_SETS GROUPING_BUILTIN SAFE_FUNCTION_CALL DATE_TIME_CONSTRUCTORS EXTENDED_DATE_TIME_SIGNATURES
  CONCAT_MIXED_TYPES ADDITIONAL_STRING_FUNCTIONS ANNOTATION_FRAMEWORK COLLATION_SUPPORT NAMED_ARGUMENTS
  JSON_KEYS_FUNCTION`.split(/\s+/);

const known = messages.lookupEnum('zetasql.LanguageFeature').values;
const languageOptions = {
  productMode: 'PRODUCT_EXTERNAL',
  enabledLanguageFeatures: features.map((name) => {
    const value = known[`FEATURE_${name}`];
    if (value === undefined) throw new Error(`ZetaSQL has no feature ${name}.`);
    return value;
  }),
};

const kinds = messages.lookupEnum('zetasql.TypeKind').valuesById;
const typeNames = { DOUBLE: 'FLOAT64', BOOL: 'BOOLEAN' };

/** As dbt-bigquery spells it. */
function nativeType({ typeKind, arrayType, structType }) {
  const kind = kinds[typeKind].replace('TYPE_', '');
  if (kind === 'ARRAY') return `ARRAY<${nativeType(arrayType.elementType)}>`;
  if (kind !== 'STRUCT') return typeNames[kind] ?? kind;
  return `STRUCT<${structType.field.map((field) => `${field.fieldName} ${nativeType(field.fieldType)}`).join(', ')}>`;
}

function cellText(cell) {
  if (cell.value === undefined) return null;
  if (!/^(string|int64|bool|double)Value$/.test(cell.value))
    throw new Error(`Cast the ${cell.value} to text.`);
  return String(cell[cell.value]);
}

/** A schema and a table, quoted or not, become one name: only such a table can be given rows. */
const flattened = (sql) => sql.replaceAll(/`?\b(raw|erawise)`?\.`?(\w+)`?/g, '$1__$2');

/** The reference evaluator is too slow for the century of the `complete` check, so it gets 1,000 partitions. */
const withShortCalendar = (sql) =>
  sql.replaceAll(/generate_array\(0, (36524|175319), /g, 'generate_array(0, 0, ');

export const zetasql = {
  name: 'bigquery',
  dialect: dialectFor('bigquery'),
  async open() {
    const tables = new Map();

    function evaluate(sql) {
      const read = [...tables].filter(([name]) => new RegExp(`\\b${name}\\b`).test(sql));
      const { content, prepared } = call('EvaluateQuery', {
        sql,
        options: { languageOptions, defaultTimezone: 'UTC' },
        simpleCatalog: {
          builtinFunctionOptions: { languageOptions },
          table: read.map(([name, { columns }]) => ({ name, column: columns })),
        },
        tableContent: Object.fromEntries(
          read.map(([name, { rows }]) => [name, { tableData: { row: rows } }]),
        ),
      });
      return { columns: prepared.columns, rows: content.tableData?.row ?? [] };
    }

    function run(sql) {
      const [, made, query] = /^create table (\w+) as (.*)/s.exec(sql) ?? [];
      if (made) {
        const { columns, rows } = evaluate(query);
        const isPseudo = ({ name }) => name.startsWith('_PARTITION');
        tables.set(made, {
          rows,
          columns: columns.map(({ name, type }) => ({ name, type, isPseudoColumn: isPseudo({ name }) })),
        });
      }
      if (made || sql.startsWith('create schema')) return [];
      const { columns, rows } = evaluate(sql);
      return rows.map(({ cell }) =>
        Object.fromEntries(columns.map(({ name }, index) => [name.toLowerCase(), cellText(cell[index])])),
      );
    }

    return {
      async query(sql) {
        try {
          return run(withShortCalendar(flattened(sql)));
        } catch (error) {
          throw new Error(`${error.message}\n${sql.slice(0, 3000)}`, { cause: error });
        }
      },
      columnsOf: async ({ sql }) =>
        tables
          .get(flattened(sql))
          ?.columns.filter((column) => !column.isPseudoColumn)
          .map(({ name, type }) => ({ name, type: nativeType(type) })),
      close: async () => undefined,
    };
  },
};
