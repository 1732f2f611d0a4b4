import { globSync } from 'tinyglobby';
import { installRequirements, root } from '../../../scripts/venv.js';

/** One environment for each requirements file. The example's own version is already in .venv. */
export default function setup() {
  for (const file of globSync('test/slow/dbt-versions/requirements-*.txt', { cwd: root })) {
    installRequirements(file, `.venvs/dbt-${/requirements-(.*)\.txt$/.exec(file)[1]}`);
  }
}
