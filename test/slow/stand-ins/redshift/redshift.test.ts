import { standInSuite } from '../suite.js';
import { shimmedPostgres } from './engine.js';

const engine = {
  ...shimmedPostgres,
  samples: 500,
  scenarios: 10,
  cannot: {
    'a double is the nearest finite value': 'Its cast refuses 1e-400, which is then unparseable and not 0.',
  },
  nestedTables: {
    from_super: [`create table raw.from_super as select 1 as p, cast('{"a": {"b": 12}}' as super) as doc`],
  },
};

standInSuite(engine);
