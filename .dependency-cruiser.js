// A folder of src imports only from the rows above its own.
const rows = [
  ['diagnostics'],
  ['contract'],
  ['dialects'],
  ['checks'],
  ['dbt'],
  ['generate'],
  ['lineage'],
  ['lint'],
  ['compat', 'importers', 'impact'],
  ['warehouse'],
  ['observe'],
  ['backfill'],
  ['report'],
  ['cli'],
];

const folders = (names) => `^src/(${names.join('|')})/`;

export default {
  forbidden: [
    ...rows.slice(0, -1).map((row, index) => ({
      name: `import-order-${row[0]}`,
      severity: 'error',
      from: { path: folders(row) },
      to: { path: folders(rows.slice(index + 1).flat()) },
    })),
    {
      name: 'nothing-imports-cli',
      severity: 'error',
      from: { pathNot: '^src/cli/' },
      to: { path: '^src/cli/' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: { includeOnly: '^src/', tsPreCompilationDeps: true, tsConfig: { fileName: 'tsconfig.json' } },
};
