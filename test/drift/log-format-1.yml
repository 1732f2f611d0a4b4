# Kept by the analytics team.
format: 1
violations:
  - logged: 2026-01-09
    table: events
    kind: outage
    check: null_rate
    column: price
    first: 2020-01-08
    last: 2020-01-09
    rows: 240
    what: price is null in every row.
    their_cost_hours: 3.5 # mostly the backfill
    their_change_was_reasonable: no
    ticket: DATA-12
  - logged: 2026-02-01
    table: events
    kind: type_change
    column: price
    value: text
    what: price is text, and the contract says that it stores bigint.
    their_cost_hours:
    their_change_was_reasonable:
