import { afterAll, beforeAll } from 'vitest';
import { standInSuite } from '../suite.js';
import { startTrino, trinoEngine } from './engine.js';

let server;
beforeAll(async () => void (server = await startTrino()));
afterAll(() => server?.stop());

const engine = {
  ...trinoEngine(() => server),
  samples: 150,
  scenarios: 3,
  nestedTables: {
    from_json: [`create or replace view raw.from_json as select 1 as p, json '{"a": {"b": 12}}' as doc`],
    from_row: [
      'create or replace view raw.from_row as select 1 as p, cast(row(row(12)) as row(a row(b integer))) as doc',
    ],
  },
};

standInSuite(engine);
