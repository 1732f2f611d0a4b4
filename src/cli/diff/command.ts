import type { Command } from 'commander';

export const registerDiff: (program: Command) => void = () => undefined;
