// A contract's generated files as dbt would compile them, but in this process, so that every case can afford it.
import { Environment } from 'minijinja-js';
import { defaultLabels } from '../../../src/contract/grid/names.js';
import { generateFiles } from '../../../src/generate/files.js';

export const generated = (grid, dialect, tests = 'separate') =>
  Object.fromEntries(
    generateFiles([grid], {
      dialect,
      tests,
      platform: { adapter: dialect.name, beforeDbt18: false },
      labels: defaultLabels,
      modelFolder: 'models',
      macroFolder: 'macros',
    }).files.map(({ path, content }) => [path, content.toString()]),
  );

/** For a contract named `t`. A model is read under the last part of its name, and no variable narrows the rows. */
export function rendered(grid, dialect) {
  const files = generated(grid, dialect);
  const jinja = new Environment();
  // Only dbt has `test` and `return`, and the modules that a window needs.
  const own = files['macros/t_tests.sql']
    .replaceAll(/^\{% test (\w+)/gm, '{% macro test_$1')
    .replaceAll(/^\{% endtest %\}/gm, '{% endmacro %}')
    .replace(/(?<=^\{% macro erawise_t_partitions\(\) -%\}).*?(?=^\{%- endmacro)/ms, 'true')
    .replace(
      /^\{% macro erawise_t_scope\(\) -%\}\s*\{\{ return(.*?) \}\}\s*\{%- endmacro %\}/ms,
      '{% set scope = $1 %}',
    )
    .replaceAll(/erawise_t_scope\(\)(?=\) \}\}$)/gm, 'scope');
  const shared = [files['macros/conversions.sql'], files['macros/checks.sql']].join('');
  const render = (template, { isFullData = true, isAllHistory = true } = {}, values = {}) =>
    // dbt's Jinja reads every line end as \n.
    jinja.renderStr(template.replaceAll(/\r\n?/g, '\n'), {
      ...values,
      config: () => '',
      execute: true,
      ref: (name) => name.replace('t_', ''),
      source: (source, table) => `${source}.${table}`,
      erawise_is_full_data: () => String(isFullData),
      erawise_is_all_history: () => String(isAllHistory),
    });
  return {
    model: (name) => render(shared + files[`models/t_${name}.sql`]).trim(),
    test: (check, column, scope) =>
      render(`${shared}${own}{{ test_erawise_t_${check}('by_era'${column ? ', column' : ''}) }}`, scope, {
        column,
      }).trim(),
  };
}
