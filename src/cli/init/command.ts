import type { Command } from 'commander';

export const registerInit: (program: Command) => void = () => undefined;
