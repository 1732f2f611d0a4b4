import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { root } from '../../scripts/venv.js';
import { nonEmpty } from '../support/non-empty.js';

const read = (file: string) => readFileSync(join(root, file), 'utf8');
const prose = (page: string) => read(page).replaceAll(/^```.*?^```$/gms, '');
const find = (...patterns: string[]) => nonEmpty(globSync(patterns, { cwd: root }));

/** As GitHub makes them from headings. */
const anchors = (page: string) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page: string) =>
  [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(#[^)]*)?\)/g)].map(
    ([, path, anchor = '']) => (path ? join(dirname(page), path) : page) + anchor,
  );

function isBroken(link: string): boolean {
  const [file, anchor] = link.split('#');
  return !existsSync(join(root, file)) || (anchor !== undefined && !anchors(file).includes(anchor));
}

test('every link in the manual leads to a file, and to a heading if it names one', () => {
  const broken = find('README.md', 'docs/**/*.md').flatMap((page) =>
    linksOf(page)
      .filter(isBroken)
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('so does every page that the code or a generated file names', () => {
  const files = find('{src,scripts,bench,macros-templates}/**', 'example-project/{eras,macros,models}/**');
  const named = files.flatMap((file) => read(file).match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? []);
  expect(nonEmpty(named).filter(isBroken)).toEqual([]);
});

test('the README leads to every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(find('docs/*.md')));
});
