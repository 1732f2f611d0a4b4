// Gaps that begin inside a JSON value or a struct, or where a union pads a column.
import { expect, test } from 'vitest';
import { accounts, events, lintModels } from '../lint/project.js';

const keys = `format: 1
name: events
relation: raw.events
partition: day
eras: [{id: 1}, {id: 2, starts: 2025-06-01}]
columns:
  os: {column: payload, path: [device, os], since: 2}
  page: {column: payload, path: page}
`;

const aboutGaps = ({ findings }) =>
  findings.filter(({ gaps }) => gaps).map(({ rule, file, line }) => `${rule} ${file}:${line}`);

test.each([
  ['duckdb', "payload->'device'->>'os'"],
  ['duckdb', "e.payload->>'$.device.os'"],
  ['duckdb', "json_extract_string(payload, '$.device.os')"],
  ['duckdb', 'payload.device.os'],
  ['duckdb', "payload['device']['os']"],
  ['postgres', "payload::jsonb -> 'device' ->> 'os'"],
  ['postgres', "payload #>> '{device,os}'"],
  ['snowflake', 'parse_json(payload):device.os::string'],
  ['databricks', 'payload:device.os'],
  ['spark', "get_json_object(payload, '$.device.os')"],
  ['bigquery', "json_value(payload, '$.device.os')"],
  ['redshift', "json_extract_path_text(payload, 'device', 'os')"],
])('on %s, %s has the gap of its key, and other keys have none', async (adapter, read) => {
  const models = {
    stg: `select day, payload from ${events}`,
    late: `select day from {{ ref('stg') }} e where ${read} = 'ios'`,
    other: `select day from {{ ref('stg') }} e where ${read.replace('os', 'make')} = 'ios'`,
  };
  const result = await lintModels(models, { adapter, files: { 'eras/events.yml': keys } });
  expect(aboutGaps(result)).toEqual(['filter-over-unrecorded models/late.sql:1']);
});

const tables = `format: 1
name: trips
relation: raw.events
partition: day
eras: [{id: 1, relation: raw.accounts}, {id: 2, starts: 2025-06-01}]
columns:
  fare:
  tip: {since: 2}
`;

test.each([
  ['null', 'coalesce(tip, 0)', ['default-over-unrecorded models/mart.sql:1']],
  ['cast(null as int)', 'tip', []],
  ['0', 'tip', ['default-over-unrecorded models/trips.sql:2']],
  ['fare', 'tip', []],
])('a union that pads a column with %s, and a mart that reads %s', async (padding, read, found) => {
  const models = {
    trips: `select day, fare, 'old' as part,\n${padding} as tip from ${accounts}\nunion all select day, fare, 'new', tip from ${events}`,
    mart: `select day, ${read} as tip from {{ ref('trips') }}`,
  };
  expect(aboutGaps(await lintModels(models, { files: { 'eras/trips.yml': tables } }))).toEqual(found);
});
