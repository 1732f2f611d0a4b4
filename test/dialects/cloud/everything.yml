# Every kind of reading and check, for a parser. No table has these columns.
format: 1
name: everything
relation: raw.events
partition: { column: seen, grain: hour, timezone: Europe/Paris, settle: 2h }
version: { table: raw.versions, column: v, partition: hour_start }
on_violation: quarantine
key: [id]
guarantees: { freshness: 36h, volume: { min: 1 }, complete: true, calendar: weekdays, unique: true }
acknowledge:
  - { check: volume, first: '2024-01-01 00:00', last: '2024-01-02 00:00', reason: An outage. }
eras:
  - { id: 1, relation: raw.old_events }
  - { id: 2, starts: '2024-01-01 00:00', ends: 2024-06-30 }
  - { id: 3 }
columns:
  id: { type: bigint, required: true }
  order:
    {
      type: text,
      since: 2,
      values: [a, "it's"],
      map: { A: a },
      null_rate: { max: 0.1 },
      distinct: { min: 1 },
    }
  cents:
    type: numeric(20,2)
    range: { min: 0.5 }
    mean: { min: 1, max: 500.5 }
    eras:
      1: { stored: integer, scale: 100 }
      2: { column: amount, stored: text, scale: 2.5, null_if: [n/a], dual_write: amount_copy }
  weight: { type: double, stored: text, scale: 0.3, range: { max: 1e300 } }
  gift: { type: boolean, stored: text, since: 2, backfilled: 'false' }
  due: { type: date, column: payload, path: terms.due }
  billed: { type: timestamp, pattern: ['%d %b %y %I:%M %p', epoch_s], truncate: true }
  fee: { type: 'numeric(9,2)', pattern: '1.234,5' }
  packed: { type: timestamp, stored: text }
  sent: { type: timestamptz, stored: text, range: { min: '2020-01-01 00:00' } }
  off: { type: 'numeric(9,2)', since: 3, values: [0, 2.5], implied: { value: 0, reason: No discounts. } }
  extra: { since: 3 }
