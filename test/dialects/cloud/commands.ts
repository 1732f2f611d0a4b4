// The work of audit, init, drift, diff, backfill and period on a few small tables, in process, for any engine.
import { beforeAll } from 'vitest';
import { stringify } from 'yaml';
import { keyClashes } from '../../../src/backfill/key-clashes.js';
import { defaultLabels } from '../../../src/contract/grid/names.js';
import { readContract } from '../../../src/contract/read.js';
import { compare } from '../../../src/diff/comparison.js';
import { diff } from '../../../src/diff/diff.js';
import { fingerprint, partitionFingerprints } from '../../../src/diff/fingerprint.js';
import { openPartitionedTable, openSides } from '../../../src/diff/partitioned-table.js';
import { investigate } from '../../../src/drift/investigate.js';
import { draftFrom } from '../../../src/init/draft.js';
import { surveyTable } from '../../../src/init/survey/survey.js';
import { surveyColumnOf } from '../../../src/init/survey/survey-column.js';
import { partitionOf } from '../../../src/profile/scan.js';
import { requireColumn, tableNamed } from '../../../src/warehouse/table.js';
import { sorted, workbench } from '../suite/workbench.js';
import { auditOf } from './audit.js';

const day = (index) => `2024-01-${String(index + 1).padStart(2, '0')}`;

const sales = {
  day: 'date',
  id: 'bigint',
  seen: 'timestamptz',
  paid: 'boolean',
  note: 'text',
  total: 'numeric(12,2)',
  ratio: 'double',
};
const sale = (id, changes = {}) =>
  Object.values({
    day: day(id % 3),
    id,
    seen: `${day(id % 3)} 23:30:00.123456`,
    paid: id % 2 === 0,
    note: ["Côte d'Ivoire \\ 😀", '', null][id % 3],
    total: `${id}.50`,
    ratio: id / 4,
    ...changes,
  });

const awkwardTexts = ['a\n  b', 'a\r\n\tb', "it's \\'", '-- /* "`', '{{ x }} {% y', '? $1 é😀'];

/** Columns and rows by name, as the suite's workbench takes them. */
const fixtures = {
  // On the seventh day `method` and `gift` arrive, and `client` becomes `client_name`.
  history: [
    {
      day: 'date',
      status: 'text',
      price: 'text',
      due: 'text',
      weight: 'double',
      method: 'text',
      gift: 'boolean',
      client: 'text',
      client_name: 'text',
    },
    Array.from({ length: 36 }, (_, index) => {
      const [kind, isLate] = [index % 3, index >= 18];
      const client = ['ann', 'bo', 'cy'][kind];
      const late = isLate
        ? [['post', 'van', 'van'][kind], kind === 0, null, client]
        : [null, null, client, null];
      return [
        day(Math.floor(index / 3)),
        ['new', 'paid', 'sent'][kind],
        `${index + 1}.25`,
        `${10 + (index % 18)}/0${kind + 1}/2024`,
        kind + 0.5,
        ...late,
        { times: 40 },
      ];
    }),
  ],
  awkward: [{ day: 'date', kind: 'text' }, awkwardTexts.map((text) => [day(0), text, { times: 200 }])],
  published: [sales, [1, 2, 3, 4, 5, 6, 7, 8].map((id) => sale(id))],
  candidate: [
    sales,
    [
      sale(1, { total: '150.00' }),
      sale(2, { paid: false }),
      sale(3, { note: 'other' }),
      sale(4, { note: ' ' }),
      sale(5, { ratio: '1.2500000000000002' }),
      sale(7),
      sale(7),
      sale(8),
      sale(9),
    ],
  ],
};

export function tableOf(dialect, relation) {
  const [schema, name] = relation.split('.').map(dialect.fold);
  return tableNamed(dialect, { schema, name });
}

/** Makes the fixtures before the tests. The result then holds `database`, and `tables` by name. */
export function loadFixtures(engine) {
  const loaded = { tables: {} };
  const { table } = workbench({ ...engine, open: async () => (loaded.database = await engine.open()) });
  beforeAll(async () => {
    for (const [name, [columns, rows]] of Object.entries(fixtures)) {
      loaded.tables[name] = tableOf(engine.dialect, await table(columns, rows));
    }
  });
  return loaded;
}

export async function draftOf(reader, table) {
  const { dialect } = reader;
  const [{ columns }] = await reader.describe([table]);
  const partition = partitionOf(dialect, requireColumn(table, columns, 'day'), {});
  const request = {
    table,
    columns: columns.map((column) => surveyColumnOf(dialect, column)),
    partition,
    range: { first: day(0) },
  };
  const names = { name: 'history', relation: 'raw.history', labels: defaultLabels, today: '2024-02-01' };
  return draftFrom(dialect, await surveyTable(reader, request), { ...request, ...names });
}

async function diffOf(reader, tables, options) {
  const comparison = compare(reader.dialect, await openSides(reader, tables, options), options);
  const { equal, rows, columns, partitions, samples } = await diff(reader, comparison, options);
  return { equal, rows, columns, partitions, samples: samples.map(({ kind, key }) => ({ kind, key })) };
}

/** Each gives what a user would see, in a form that is the same on every warehouse. `tables` holds the fixtures. */
export const commands = {
  audit: (reader, { history }) => auditOf(reader, history),
  async init(reader, { history }) {
    const { text } = await draftOf(reader, history);
    return text.split('\n').filter((line) => !line.startsWith('#'));
  },
  async drift(reader, { history }) {
    const text = stringify({
      format: 1,
      name: 'history',
      relation: 'raw.history',
      partition: 'day',
      eras: [{ id: 1 }],
      ignore: ['client_name'],
      columns: {
        status: { type: 'text', values: ['new', 'paid'] },
        price: { type: 'numeric(10,2)', stored: 'text', range: { max: 30 } },
        weight: { type: 'double', mean: { min: 1, max: 2 } },
        gift: { type: 'boolean', values: [true, false] },
        client: { type: 'text', required: true },
      },
    });
    const [{ columns }] = await reader.describe([history]);
    const request = { tables: () => ({ ...history, columns }), range: {} };
    const { findings } = await investigate(reader, { grid: readContract('t.yml', text), text }, request);
    return sorted(findings.map(({ kind, column, extent, fails }) => ({ kind, column, extent, fails })));
  },
  async 'awkward values, through init, drift and a fingerprint'(reader, { awkward }) {
    const { text } = await draftOf(reader, awkward);
    const grid = readContract('t.yml', text);
    const partitioned = await openPartitionedTable(reader, awkward, { partition: 'day' });
    const request = { tables: () => ({ ...awkward, columns: partitioned.columns }), range: {} };
    const { findings } = await investigate(reader, { grid, text }, request);
    const values = grid.columns[0].cells[0].values.toSorted();
    return {
      values,
      findings: findings.map(({ kind }) => kind),
      print: await fingerprint(reader, partitioned),
    };
  },
  'diff by key': (reader, tables) => diffOf(reader, tables, { partition: 'day', key: ['id'] }),
  'diff with no key, by local day': (reader, tables) =>
    diffOf(reader, tables, { partition: 'seen', timezone: 'Europe/Paris', first: day(1), last: day(3) }),
  async 'the fingerprints of backfill and period'(reader, { published }) {
    const whole = await openPartitionedTable(reader, published, { partition: 'day', grain: 'month' });
    // A float's canonical text is each warehouse's own.
    const partitioned = { ...whole, columns: whole.columns.filter(({ family }) => family !== 'float') };
    const [print, months] = await Promise.all([
      fingerprint(reader, partitioned),
      partitionFingerprints(reader, partitioned),
    ]);
    return { print, months: [...months] };
  },
  async "a fingerprint of floats, and backfill's key clashes"(reader, tables) {
    const { published, candidate } = await openSides(reader, tables, { partition: 'day', first: day(2) });
    const [before, after, clashes] = await Promise.all([
      fingerprint(reader, published),
      fingerprint(reader, candidate),
      keyClashes(reader, ['id'], candidate, published),
    ]);
    const moved = Object.keys(before.columns).filter((name) => before.columns[name] !== after.columns[name]);
    return { moved, clashes };
  },
};
