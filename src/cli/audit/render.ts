import { escape } from '../markdown.js';
import type { Section } from './sections.js';

const linesOf = ({ items = [] }: Section, line: (text: string, depth: number) => string): string[] =>
  items.flatMap((item) => [item].flat().map((text, index) => line(text, Math.min(index, 1))));

export const asText = (sections: readonly Section[]): string =>
  sections
    .map((section) =>
      [
        section.title,
        ...(section.code ? [`  | ${section.code}`] : []),
        ...linesOf(section, (text, depth) => '  '.repeat(depth + 1) + text),
      ].join('\n'),
    )
    .join('\n\n');

/** The fence is longer than any run of backticks inside. */
function fenced(code: string): string {
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}sql\n${code}\n${fence}`;
}

export const asMarkdown = (sections: readonly Section[]): string =>
  sections
    .flatMap((section, index) => [
      `${index === 0 ? '##' : '###'} ${escape(section.title)}`,
      section.code ? fenced(section.code) : '',
      linesOf(section, (text, depth) => `${'  '.repeat(depth)}- ${escape(text)}`).join('\n'),
    ])
    .filter(Boolean)
    .join('\n\n');
