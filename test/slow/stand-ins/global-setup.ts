import { installRequirements } from '../../../scripts/venv.js';

export default function setup() {
  installRequirements('test/slow/stand-ins/requirements.txt', '.venvs/stand-ins');
}
