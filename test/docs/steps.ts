// What a page tells its reader to do, read from its fenced blocks:
// - `sh`: each line is a command. In `console`, a command follows `$ `, and the lines below are all that it prints,
//   where a line of `...` stands for any number of lines. A command exits 0, unless it ends in `# exits N`.
// - `sql`: the file that the comment on its first line names.
// - `diff`: an edit of the file on its `---` line, with `@@` between hunks.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/venv.js';
import { nonEmpty } from '../support/non-empty.js';

export interface Command {
  readonly command: string;
  readonly code: number;
  readonly shown: string;
}

export interface Edit {
  readonly file: string;
  readonly edit: (read: () => string) => string;
}

const commandOf = (line: string, shown = '...\n'): Command => ({
  command: line.replace(/ +# .*/, ''),
  code: Number(/# exits (\d)$/.exec(line)?.[1] ?? 0),
  shown,
});

function patched(text: string, hunk: string): string {
  const without = (sign: string) =>
    hunk.replaceAll(new RegExp(`^[${sign}].*\n`, 'gm'), '').replaceAll(/^./gm, '');
  if (text.split(without('+')).length !== 2)
    throw new Error(`This fits no one place:\n${hunk}\nin:\n${text}`);
  return text.replace(without('+'), () => without('-'));
}

function stepsIn(language: string, block: string): (Command | Edit)[] {
  const [, file, rest] = /^---? (\S+)\n(.*)/s.exec(block) ?? [];
  if (language === 'sql' && file) return [{ file, edit: () => block }];
  if (language === 'diff' && file)
    return [{ file, edit: (read) => rest.split('@@\n').reduce(patched, read()) }];
  if (language === 'sh') return [...block.matchAll(/.+/g)].map(([line]) => commandOf(line));
  if (language === 'console' && block.startsWith('$ '))
    return [...block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, line, shown]) =>
      commandOf(line, shown),
    );
  throw new Error(`This ${language} block would go untested:\n${block}`);
}

export function stepsOf(page: string): (Command | Edit)[] {
  const blocks = readFileSync(join(root, page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return nonEmpty([...blocks].flatMap(([, language, block]) => stepsIn(language, block)));
}

/** Matches the output that a page may show so. Blank lines at its end do not count. */
export function patternOf(shown: string): RegExp {
  const lines = [...shown.matchAll(/(.*)\n/g)].map(([, line]) =>
    line === '...' ? '(?:.*\n)*' : `${line.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&')}\n`,
  );
  return new RegExp(`^${lines.join('')}\n*$`);
}
