import type { Profiling } from '../profiling.js';

export const profiling: Profiling = {};
