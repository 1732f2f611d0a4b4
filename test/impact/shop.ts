// The example's contract, under models that each read one of its columns in one way.
import { orders } from '../support/orders.js';

const raw = "{{ source('raw', 'orders') }}";
const view = "{{ ref('orders_reconciled') }}";

const models = {
  raw_copy: `select * from ${raw}`,
  raw_days: `with source as (select * from {{ ref('raw_copy') }})\nselect order_id, partition_key from source`,
  raw_union: `select * from ${raw}\nunion all\nselect * from {{ source('raw', 'archive') }}`,
  raw_notes: `select order_id, note from ${raw}\njoin {{ source('raw', 'notes') }} using (order_id)`,
  legacy_names: `select order_id, user_name from ${raw}`,
  small_amounts: `select order_id, cast(amount as integer) as amount from ${raw}`,
  tried_amounts: `select order_id, try_cast(amount as integer) as amount from ${raw}`,
  amount_total: `select sum(amount) as total from ${raw}`,
  amount_count: `select count(amount) as amounts from ${raw}`,
  amount_texts: `select order_id, cast(amount as text) as amount from ${raw}`,
  stages: `select order_id,\n  case when status = 'pending' then 'open'\n    when status in ('paid', 'shipped') then 'won'\n    else 'lost' end as stage\nfrom ${view}`,
  strict_stages: `select order_id,\n  case when status in ('pending', 'paid', 'shipped') then 'live'\n    when status in ('cancelled', 'refunded') then 'dead' end as stage\nfrom ${view}`,
  stage_ids: "select order_id from {{ ref('stages') }}",
  paid: `select order_id from ${view}\nwhere status = 'paid'`,
  paid_count: "select count(*) as orders from {{ ref('paid') }}",
  by_status: `select status, count(*) as orders from ${view} group by 1`,
  status_count: "select count(*) as statuses from {{ ref('by_status') }}",
  has_status: `select order_id from ${view} where status is not null`,
  shipping: `select order_id, coalesce(shipping_method, 'standard') as method from ${view}`,
  names: `select order_id, upper(full_name) as name from ${view}`,
  revenue: `select sum(amount_minor) as revenue from ${view}`,
  everything: `select * from ${view}`,
};

const properties = `version: 2
models:
  - name: stages
    columns:
      - name: stage
        data_tests:
          - not_null
          - accepted_values:
              arguments: {values: [open, won, lost]}
  - name: strict_stages
    columns:
      - name: order_id
        data_tests: [unique]
      - name: stage
        data_tests:
          - not_null
  - name: legacy_names
    columns:
      - name: order_id
        data_tests: [not_null]
exposures:
  - name: funnel
    type: dashboard
    owner: {name: Growth, email: growth@example.com}
    depends_on: ["ref('stages')"]
`;

const consumers = `
consumers:
  - {name: finance, contact: '#finance', columns: [amount_minor]}
  - {name: support, columns: [status, full_name]}
`;

export const shop = {
  // Two days of each month, in every era.
  sql: `${orders.sql}
    delete from raw.orders where extract(day from partition_key) > 2;
    delete from raw.partition_metadata where extract(day from partition_key) > 2;
    create table raw.archive as select * from raw.orders where order_id < 10;
    create table raw.notes as select 1 as order_id, 'fragile' as note;`,
  files: {
    'eras/orders.yml': orders.contract + consumers,
    'models/properties.yml': properties,
    'tests/no_nameless_users.sql': `select * from ${raw} where user_name = ''`,
    ...Object.fromEntries(
      Object.entries(models).map(([name, sql]) => [
        `models/${name}.sql`,
        `{{ config(materialized='table') }}\n${sql}\n`,
      ]),
    ),
  },
};
