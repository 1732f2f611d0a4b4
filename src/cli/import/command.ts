import type { Command } from 'commander';

export const registerImport: (program: Command) => void = () => undefined;
