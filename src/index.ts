// The package's exports. Whatever is offered here is kept for good, so it stays small.
import { readContract } from './contract/read.js';
import { InputError, type Problem } from './diagnostics/problem.js';

export { contractJsonSchema } from './contract/json-schema.js';
export type { Location, Problem } from './diagnostics/problem.js';

/** Every mistake in a contract's text; none when it is sound. `file` is its name in the results. */
export function validateContract(text: string, file = 'contract.yml'): readonly Problem[] {
  try {
    readContract(file, text);
    return [];
  } catch (error) {
    if (error instanceof InputError) return error.problems;
    throw error;
  }
}
