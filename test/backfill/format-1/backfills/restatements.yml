# Each change to published history, oldest first. erawise writes this file.

format: 1
restatements:
  - date: 2026-12-25
    action: published
    id: a171ea0e
    plan: backfills/2026-12-25_orders_a171ea0e.yml
    target: dev
    table: '"warehouse"."raw"."orders"'
    partition: day
    first: 2026-01-02
    last: 2026-01-03
    reasons:
      - 'method: Agreed with finance.'
