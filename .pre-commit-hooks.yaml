- id: erawise-lint
  name: erawise lint
  description: Finds ELSE and COALESCE defaults that make missing data look real. Needs a manifest from dbt parse.
  entry: erawise lint
  language: node
  files: \.(sql|ya?ml)$
  require_serial: true
