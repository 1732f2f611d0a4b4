import { InputError, messageOf, type Location } from '../diagnostics/problem.js';
import { createRequire } from 'node:module';
import type * as MiniJinja from 'minijinja-js';

/** Renders one value of dbt_project.yml or profiles.yml as dbt does. A message never holds the value. */
export function renderConfigValue(template: string, at: Location): string {
  if (!/\{[{%#]/.test(template)) return template;
  // Few files need the WASM module, so it loads on first use.
  const { Environment } = createRequire(import.meta.url)('minijinja-js') as typeof MiniJinja;
  const jinja = new Environment();
  // Throwing inside a callback breaks the WASM instance, so failures are noted and thrown afterwards.
  const unset: string[] = [];
  jinja.addGlobal('env_var', (name: string, fallback?: unknown) => {
    const value = process.env[name] ?? fallback;
    if (value === undefined) unset.push(name);
    return value ?? '';
  });
  for (const filter of ['as_number', 'as_bool', 'as_text', 'as_native']) {
    jinja.addFilter(filter, (value: unknown) => value);
  }
  let text: string;
  try {
    text = jinja.renderStr(template, {});
  } catch (cause) {
    const message = `Cannot render the Jinja here: ${messageOf(cause).split(/[:\n]/)[0] ?? ''}.`;
    throw new InputError(
      { code: 'config-jinja', at, message, help: 'Check it with "dbt debug".' },
      { cause },
    );
  }
  if (unset.length === 0) return text;
  throw new InputError(
    unset.map((name) => ({
      code: 'unset-variable',
      at,
      message: `The environment variable ${name} is not set.`,
      help: 'Set it, or give env_var a default.',
    })),
  );
}
