// Fresh Python environments, as on a machine with no Node.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { venvBin } from '../../scripts/venv.js';
import { folder, run } from '../support/folder.js';

/** It is never activated, and the PATH of what runs in it holds only git. */
export function environment() {
  const { dir } = folder();
  const [bin, PATH] = [join(dir, 'env/bin'), join(dir, 'path')];
  execFileSync(join(venvBin(), 'python'), ['-m', 'venv', '--without-pip', join(dir, 'env')]);
  mkdirSync(PATH);
  symlinkSync(execFileSync('which', ['git'], { encoding: 'utf8' }).trim(), join(PATH, 'git'));
  const start = (cwd, program, ...args) => run(program, args, { cwd, env: { PATH } });
  return {
    bin,
    run: (cwd, program, ...args) => start(cwd, join(bin, program), ...args),
    async pip(...args) {
      const pip = ['-m', 'pip', '--disable-pip-version-check', '--python', join(bin, 'python')];
      const done = await start(dir, join(venvBin(), 'python'), ...pip, ...args);
      if (done.code !== 0) throw new Error(`pip ${args.join(' ')} failed:\n${done.stdout}${done.stderr}`);
    },
  };
}

/** A column that begins on the sixth day. */
export const twoEras = `create table raw.t as
  select date '2024-01-01' + cast(floor(i / 200) as int) as d, i as n,
    case when i >= 1000 then case when i % 2 = 0 then 'a' else 'b' end end as kind
  from generate_series(0, 1999) as numbers(i)`;
