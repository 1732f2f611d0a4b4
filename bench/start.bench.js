// How long --help takes, against Node with nothing to do.
import { join } from 'node:path';
import { root } from '../scripts/venv.js';
import { figure, race, timeProgram } from './measure.js';

export default async function () {
  const { help, bare } = await race(
    {
      help: () => timeProgram(process.execPath, [join(root, 'dist/erawise.js'), '--help']),
      bare: () => timeProgram(process.execPath, ['-e', '']),
    },
    31,
  );
  const detail = `${(help * 1000).toFixed(0)} ms against ${(bare * 1000).toFixed(0)} ms`;
  figure('--help, against bare Node', help / bare, { atMost: 2, detail });
}
