import type { Command } from 'commander';

export const registerCompat: (program: Command) => void = () => undefined;
