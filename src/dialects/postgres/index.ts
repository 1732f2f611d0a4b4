import type { Dialect } from '../dialect.js';
import { profiling } from './profiling.js';
import { rewriting } from './rewriting.js';
import { syntax } from './syntax.js';

export const postgres: Dialect = { ...syntax, profiling, rewriting };
