import type { Command } from 'commander';

export const registerGenerate: (program: Command) => void = () => undefined;
