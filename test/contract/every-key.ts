/** One contract with most keys, for tests of the reader. What releases promise to read is in test/format-1. */
export const everyKey = `
format: 1
name: events
anchors: [&unused {type: text}]
description: What the app sends.
relation: source('raw', 'events')
where: app = 'shop'
partition: {column: sent_at, type: timestamptz, quote: false, grain: day, timezone: Europe/Paris, settle: 6h}
version: {table: raw.loads, column: schema_version, partition: load_day, quote: false, type: text, where: "topic = 'events'"}
eras:
  - {id: 0, stage: expired}
  - {id: old, relation: ref('legacy_events'), where: "kind = 'x'", note: The first tracker.}
  - {id: 1.10, versions: [1.10, 007], starts: 2025-01-01, ends: 2026-06-30, breaking: Amounts became text.}
  - {id: next, stage: planned, imported: protobuf}
columns:
  event_id:
  country:
    type: text
    description: Where the visitor is.
    since: old
    until: next
    backfilled: NO
    implied: {value: NO, reason: The shop sold only in Norway.}
    state: true
    null_if: ['', n/a]
    map: {Norway: NO}
    values: [NO, SE]
    null_rate: {min: 0, max: 0.5}
    distinct: {min: 1, max: 2}
    meaning: By address.
    severity: {distinct: warn}
    dbt: {data_tests: [not_null]}
    eras:
      old: {recorded: false}
      1.10..: {column: context, path: geo.country, quote: true}
  amount:
    type: numeric(20,2)
    required: true
    range: {min: 0}
    mean: {min: 1, max: 1e4}
    imported: {number: 4, shape: decimal}
    declared: {number: 4, wire: sint64, within: [{number: 1}], inside: {items: {type: text}}}
    eras:
      ..old: {sql: price * quantity, mean: null}
      1.10: {stored: text, scale: 0.01, dual_write: amount_text}
materialized: table
dbt:
  config: {tags: [core], enabled: yes}
  meta: {since: 2025-01-01, tier: 1, answer: n}
acknowledge:
  - {column: amount, check: parses, first: 2025-02-01, last: 2025-02-02, reason: A decimal comma.}
  - {check: volume, last: 2025-01-05, reason: The launch.}
on_violation: quarantine
severity: {mean: warn}
key: [event_id]
ignore: [email]
guarantees: {freshness: 36h, volume: {min: 1, max: 1000}, complete: true, calendar: weekdays, unique: true}
compatibility: full_transitive
status: observed
owner: {team: checkout, channel: '#checkout'}
consumers:
  - {name: finance, contact: '#finance', columns: [amount]}
reviewed: 2026-03-01
seen_through: 2026-02-28
`;
