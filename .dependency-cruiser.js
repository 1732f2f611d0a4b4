// A folder of src imports only from the rows above its own.
const rows = [
  ['base'],
  ['yaml'],
  ['sql'],
  ['contract'],
  ['dialects'],
  ['views'],
  ['checks'],
  ['dbt'],
  ['generate'],
  ['parse'],
  ['lineage'],
  ['gaps'],
  ['lint'],
  ['compat'],
  ['importers', 'impact'],
  ['warehouse'],
  ['profile'],
  ['init', 'drift'],
  ['audit'],
  ['diff'],
  ['periods'],
  ['backfill'],
  ['report'],
  ['cli'],
];

const folders = (names) => `^src/(${names.join('|')})/`;

export default {
  forbidden: [
    ...rows.flatMap((row, index) =>
      row.map((name) => ({
        name: `import-order-${name}`,
        severity: 'error',
        from: { path: folders([name]) },
        to: { path: '^src/', pathNot: folders([name, ...rows.slice(0, index).flat()]) },
      })),
    ),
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
