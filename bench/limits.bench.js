// A contract at the stated limits, against one with a tenth of the eras, the columns or the tables.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { contractOf } from './contracts.js';
import { figure, race, scale, scratchFolder, timeErawise } from './measure.js';
import { writeProject } from './warehouses.js';

const day = (index) => new Date(Date.UTC(2020, 0, 1 + index)).toISOString().slice(0, 10);

function withoutVersion(columns, eras, keys) {
  const contract = contractOf('t', columns, eras);
  return { ...contract, version: undefined, eras: contract.eras.map(({ id }) => ({ id, ...keys(id) })) };
}

/** Each with its greatest size. */
const shapes = {
  'eras by version': [1000, (eras) => contractOf('t', 500, eras)],
  'eras by starts': [1000, (eras) => withoutVersion(500, eras, (id) => ({ starts: day(id) }))],
  columns: [10_000, (columns) => contractOf('t', columns, 50)],
  'tables, each an era': [
    1000,
    (tables) => ({
      ...withoutVersion(100, tables, (id) => ({ relation: `raw.t_${id}` })),
      relation: 'raw.t_*',
    }),
  ],
};

export default async function () {
  for (const [what, [limit, contract]] of Object.entries(shapes)) {
    const size = Math.round(limit * Math.min(1, scale));
    const folders = [size, size / 10].map((count) => {
      const dir = scratchFolder();
      writeProject(dir, { type: 'duckdb' }, [], { 'eras/t.yml': contract(count) });
      return dir;
    });
    for (const command of ['generate', 'explain', 'compat']) {
      const megabytes = [];
      const [whole, tenth] = folders.map((cwd, index) => () => {
        // The cache of generate would answer for it.
        rmSync(join(cwd, 'target'), { recursive: true, force: true });
        megabytes[index] = timeErawise([command], { cwd, exits: [0, 1] }).megabytes;
      });
      const times = await race({ whole, tenth }, 3);
      figure(`${command}, ${size} ${what}, against a tenth`, times.whole / times.tenth, {
        atMost: 11,
        detail: `${times.whole.toFixed(1)} s, ${megabytes.map(Math.round).join(' MB against ')} MB`,
      });
    }
  }
}
