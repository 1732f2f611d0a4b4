import { dialectSuite } from '../../dialects/suite/index.js';
import { inEachMode } from './engine.js';

const documents = {
  struct: "named_struct('a', named_struct('b', 12))",
  map: "map('a', map('b', 12))",
  variant: `parse_json('{"a": {"b": 12}}')`,
};

inEachMode('the dialect suite', (engine, mode) => {
  const nestedTables = Object.fromEntries(
    Object.entries(documents).map(([type, sql]) => [
      `from_${type}_${mode}`,
      [`create table raw.from_${type}_${mode} as select 1 as p, ${sql} as doc`],
    ]),
  );
  dialectSuite({ ...engine, nestedTables, oddName: 'Country/Region "x" `y`', samples: 300, scenarios: 8 });
});
