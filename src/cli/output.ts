import { InputError, type Problem } from '../base/problem.js';
import { renderProblem } from '../base/render-problem.js';
import { masked, secretVariables } from '../dbt/secrets.js';

let concealed: readonly string[] = [];

/** Keeps these out of results. Not every secret is: one such as `shop` would garble the names that scripts read. */
export function conceal(secrets: readonly string[]): void {
  concealed = secrets;
}

/** A result, on stdout. */
export function print(text: string): void {
  process.stdout.write(masked(text.endsWith('\n') ? text : `${text}\n`, concealed));
}

export function printJson(result: object): void {
  const hide = (_: string, value: unknown) => (typeof value === 'string' ? masked(value, concealed) : value);
  process.stdout.write(`${JSON.stringify({ format: 1, ...result }, hide, 2)}\n`);
}

/** Errors, progress and asides, on stderr. Any of them may hold a value of the profile. */
export function inform(text: string): void {
  process.stderr.write(`${masked(text, secretVariables())}\n`);
}

export function warn(problems: readonly Problem[]): void {
  for (const problem of problems) inform(renderProblem(problem, 'warning'));
}

/** A slip of the shell's completion must not replace a contract or a database. */
export function checkHtmlName(file?: string): void {
  if (file === undefined || /\.html?$/i.test(file)) return;
  const message = `${file} is not the name of an HTML file.`;
  throw new InputError({ code: 'bad-flags', message, help: 'End it with .html.' });
}

/** Exit 1: the command ran, and found something. */
export function exitWithFindings(): void {
  process.exitCode = 1;
}

/** Lines up cells in columns. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, cell.length)));
  return rows
    .map((row) => (indent + row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('  ')).trimEnd())
    .join('\n');
}
