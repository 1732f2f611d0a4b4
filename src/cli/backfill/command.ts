import type { Command } from 'commander';

export const registerBackfill: (program: Command) => void = () => undefined;
