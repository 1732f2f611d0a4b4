import type { Command } from 'commander';

export const registerExplain: (program: Command) => void = () => undefined;
