# A closed period, which "erawise period verify" checks. erawise writes this file.
# Each partition has its number of rows, a fingerprint of them, and one of each column.

format: 1
relation: orders
target: dev
table: '"warehouse"."raw"."orders"'
partition: day
first: 2026-01-01
last: 2026-01-03
key: []
ignore: []
closed: 2026-12-25
columns: [day, id, method, amount]
restatements:
  - date: 2026-12-25
    action: published
    id: a171ea0e
    reasons:
      - 'method: Agreed with finance.'
    partitions: [2026-01-02]
partitions:
  2026-01-01: 3 e5db4f39eaa3936 83c72bf2cd1af8e 79b47d44896235d 000000000000000 79b47d44896235d
  2026-01-02: 3 1d6f9295ca6a9eb 6cc656c386af887 ec3a762c0ad8bf3 402d24d3612b5f1 79b47d44896235d
  2026-01-03: 3 72d51d1b4597102 3da2dbc44f4a7a8 2a9a80d3fbf5f72 e5f30fa393c0ba1 79b47d44896235d
