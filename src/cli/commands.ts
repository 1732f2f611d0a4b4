// Each command.ts declares flags and loads its work with import(), so that start-up stays fast.
import { registerAudit } from './audit/command.js';
import { registerGenerate } from './generate/command.js';
import { registerExplain } from './explain/command.js';
import { registerLint } from './lint/command.js';
import { registerInit } from './init/command.js';
import { registerDrift } from './drift/command.js';
import { registerReport } from './report/command.js';
import { registerImport } from './import/command.js';
import { registerCompat } from './compat/command.js';
import { registerImpact } from './impact/command.js';
import { registerDiff } from './diff/command.js';
import { registerBackfill } from './backfill/command.js';
import { registerPeriod } from './period/command.js';

export const commands = [
  registerAudit,
  registerGenerate,
  registerExplain,
  registerLint,
  registerInit,
  registerDrift,
  registerReport,
  registerImport,
  registerCompat,
  registerImpact,
  registerDiff,
  registerBackfill,
  registerPeriod,
];
