import type { Rewriting } from '../rewriting.js';

export const rewriting: Rewriting = {};
