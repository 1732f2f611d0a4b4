import type { Command } from 'commander';

export const registerPeriod: (program: Command) => void = () => undefined;
