export { InputError, type Location, type Problem } from './diagnostics/problem.js';
