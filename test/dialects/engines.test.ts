import { onEachEngine } from '../support/engines.js';
import { dialectSuite } from './suite/index.js';

const fromJson = (type) =>
  `create table raw.from_${type} as select 1 as p, cast('{"a": {"b": 12}}' as ${type}) as doc`;

const nestedTables = {
  duckdb: {
    from_json: [fromJson('json')],
    from_struct: ["create table raw.from_struct as select 1 as p, {'a': {'b': 12}} as doc"],
  },
  postgres: {
    from_json: [fromJson('json')],
    from_jsonb: [fromJson('jsonb')],
    from_composite: [
      'create type inner_part as (b int); create type outer_part as (a inner_part)',
      'create table raw.from_composite as select 1 as p, cast(row(row(12)) as outer_part) as doc',
    ],
  },
};

onEachEngine('the dialect suite', (engine) =>
  dialectSuite({ ...engine, nestedTables: nestedTables[engine.name] }),
);
