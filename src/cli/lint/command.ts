import type { Command } from 'commander';

export const registerLint: (program: Command) => void = () => undefined;
