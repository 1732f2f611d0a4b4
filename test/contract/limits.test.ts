// Past a limit the CLI refuses, within a small heap. A run that does not end fails by the test's timeout.
import { expect, test } from 'vitest';
import { validateContract } from '../../src/index.js';
import { bin, folder } from '../support/folder.js';

const head = 'format: 1\nname: t\nrelation: raw.t\npartition: d\nversion: v\n';
const numbered = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join(', ');
const contract = (eras, columns) =>
  `${head}eras: [${numbered(eras, String)}]\ncolumns: {${numbered(columns, (n) => `c${n}: `)}}`;
const doubling = Array.from(
  { length: 40 },
  (_, n) => `a${n}: &a${n} [${Array(2).fill(n ? `*a${n - 1}` : 'x')}]`,
).join('\n');
const merging = Array.from(
  { length: 40 },
  (_, n) => `a${n}: &a${n} ${n ? `{x: {<<: *a${n - 1}}, y: {<<: *a${n - 1}}}` : '{z: 1}'}`,
).join('\n');

test.each([
  ['eras', contract(1001, 1), 'The limits are'],
  ['columns', contract(1, 10_001), 'The limits are'],
  ['cells', contract(501, 1000), 'The limits are'],
  ['bytes', `${head}# ${'x'.repeat(2_000_000)}`, 'over the limit'],
  ['aliases', doubling, 'aliases cannot be expanded'],
  ['merge keys', merging, 'aliases cannot be expanded'],
  ['nesting', `${head}dbt: ${'['.repeat(50_000)}${']'.repeat(50_000)}`, 'eras/t.yml'],
])('too many %s', { timeout: 60_000 }, async (_, text, words) => {
  const done = await folder({ 'eras/t.yml': text }).run(
    process.execPath,
    '--max-old-space-size=256',
    bin,
    'explain',
  );
  expect(done).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  expect(done.stderr).not.toContain('bug in erawise');
});

test('too many aliases are refused before any is expanded', () => {
  const [problem] = validateContract(`anchors: [&a x${',*a'.repeat(10_001)}]`);
  expect(problem.message).toContain('limit of 10,000 aliases');
});
