import type { Command } from 'commander';

export const registerImpact: (program: Command) => void = () => undefined;
