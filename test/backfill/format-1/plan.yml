# A backfill, planned by erawise. Give each difference a reason, and change nothing else.
# Then run "erawise backfill publish" on this file.

format: 1
id: a171ea0e
model: model.shop.orders
materialized: incremental
target: dev
table: '"warehouse"."raw"."orders"'
partition: day
first: 2026-01-02
last: 2026-01-03
key: [id]
ignore: []
side_schema: erawise_backfill
planned: 2026-12-25
unrecorded: []
differences:
  - kind: column
    column: method
    summary: nulls became 'standard' in 3 rows, as a default would make them, in 2026-01-02
    reason: Agreed with finance.
fingerprints:
  published:
    rows: 6
    digest: 7d9ca18da15ea37
    columns:
      day: aa693287d5fa02f
      id: 16d4f70006ceb65
      method: e5f30fa393c0ba1
      amount: f368fa8912c46ba
  candidate:
    rows: 6
    digest: 9044afb11001aed
    columns:
      method: 26203476f4ec192
      day: aa693287d5fa02f
      id: 16d4f70006ceb65
      amount: f368fa8912c46ba
