version: 2

sources:
  - name: raw
    description: Synthetic data, made by setup/orders.sql.
    tables:
      - name: orders
      - name: partition_metadata
        description: The schema version that wrote each day of orders.
