import type { Command } from 'commander';

export const registerDrift: (program: Command) => void = () => undefined;
