// The install lines of the README and the tutorial. The tests in this folder run them, so test/docs need not.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/venv.js';

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

export const installs = {
  pip: 'pip install ../erawise',
  npm: `npm install --save-dev ../erawise/erawise-${version}.tgz`,
};

/** A line's arguments, for a clone that is elsewhere. */
export const argumentsOf = (line: string, clone: string): string[] =>
  line
    .split(' ')
    .slice(1)
    .map((word) => word.replace('../erawise', () => clone));
