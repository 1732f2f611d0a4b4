import { standInSuite } from '../suite.js';
import { fakesnow } from './engine.js';

const engine = {
  ...fakesnow,
  samples: 150,
  scenarios: 4,
  hasDoubleEpochs: true,
  nestedTables: {
    from_variant: [`create table raw.from_variant as select 1 as p, parse_json('{"a": {"b": 12}}') as doc`],
  },
};

standInSuite(engine);
