// impact against lint on one compiled project, in which every model is downstream of the changed column.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure, race, scale, scratchFolder, timeErawise } from './measure.js';

const measures = Array.from({ length: 30 }, (_, index) => `m${index}`);

/** About 2 kB, as the models of real projects are. Each hands the column on, and one in ten has an ELSE on it. */
const modelSql = (index, parent, other) => `with source as (
    select * from ${parent}
),

totals as (
    select id, ${measures
      .slice(0, 5)
      .map((name) => `sum(${name}) as total_${name}`)
      .join(',\n        ')}
    from ${other}
    where m1 > ${index}
    group by 1
)

select
    source.id,
    source.status,
    ${index % 10 === 0 ? "case when source.status = 'paid' then 'won' when source.status = 'pending' then 'open' else 'lost' end" : "case when source.m0 > 10 then 'large' else 'small' end"} as kind,
    ${measures.map((name, at) => `round(source.${name} + coalesce(totals.total_m${at % 5}, 0), 2) as ${name}`).join(',\n    ')}
from source
left join totals on totals.id = source.id
`;

function writeProject(dir, count) {
  const nodes = {};
  const source = { id: 'source.big.raw.orders', raw: "{{ source('raw', 'orders') }}", sql: 'raw.orders' };
  const model = (index) =>
    index < 0 ? source : { id: `model.big.t${index}`, raw: `{{ ref('t${index}') }}`, sql: `main.t${index}` };
  for (const name of ['models', 'target']) mkdirSync(join(dir, name));
  for (let index = 0; index < count; index++) {
    const [parent, other] = [2, 3].map((fanOut) => model(Math.floor(index / fanOut) - 1));
    const [path, code] = [`models/t${index}.sql`, modelSql(index, parent.raw, other.raw)];
    writeFileSync(join(dir, path), code);
    nodes[model(index).id] = {
      resource_type: 'model',
      name: `t${index}`,
      package_name: 'big',
      schema: 'main',
      original_file_path: path,
      raw_code: code,
      compiled_code: modelSql(index, parent.sql, other.sql),
      depends_on: { nodes: [parent.id, other.id] },
    };
  }
  const metadata = { dbt_schema_version: 'manifest/v12.json', adapter_type: 'duckdb', project_name: 'big' };
  const sources = {
    [source.id]: {
      resource_type: 'source',
      name: 'orders',
      source_name: 'raw',
      package_name: 'big',
      schema: 'raw',
    },
  };
  writeFileSync(join(dir, 'target/manifest.json'), JSON.stringify({ metadata, nodes, sources }));
  writeFileSync(join(dir, 'dbt_project.yml'), 'name: big\n');
}

export default async function () {
  const [cwd, count] = [scratchFolder(), Math.round(5000 * scale)];
  writeProject(cwd, count);
  const run = (...args) => timeErawise(args, { cwd, exits: [0, 1] });
  const impact = (format) => () => {
    const { stdout } = run('impact', 'raw.orders.status', '--change', 'new-value', '--format', format);
    const reached =
      format === 'json' ? JSON.parse(stdout).counts.silent : Number(/(\d+) silent,/.exec(stdout)[1]);
    if (reached !== count) throw new Error(`impact reached ${reached} of ${count} models.`);
  };
  const times = await race(
    {
      linttext: () => run('lint'),
      text: impact('text'),
      lintjson: () => run('lint', '--format', 'json'),
      json: impact('json'),
    },
    scale > 1 ? 1 : 3,
  );
  for (const format of ['text', 'json']) {
    const [own, lint] = [times[format], times[`lint${format}`]];
    const detail = `${own.toFixed(1)} s against ${lint.toFixed(1)} s`;
    figure(`impact on ${count} models against lint, as ${format}`, own / lint, { atMost: 1.5, detail });
  }
}
