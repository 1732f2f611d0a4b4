- id: erawise-lint
  name: erawise lint
  description: Finds ELSE and COALESCE defaults that make missing data look real. Needs a manifest from dbt parse.
  # The repository's own erawise. pre-commit would install a Node hook globally from git, which npm cannot build.
  entry: npx --no -- erawise lint
  language: system
  files: \.(sql|ya?ml)$
  require_serial: true
- id: erawise-lint-pip
  name: erawise lint
  description: The same, in an environment that pre-commit builds. Needs no Node.
  entry: erawise lint
  language: python
  files: \.(sql|ya?ml)$
  require_serial: true
