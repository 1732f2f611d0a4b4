import type { Sql } from '../../sql/fragment.js';
import { sql } from '../../sql/sql.js';
import { standardPattern } from '../standard.js';

export const matches = (text: Sql, pattern: string): Sql => sql`${text} ~ ${standardPattern(`^${pattern}$`)}`;
