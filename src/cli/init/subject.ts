// What init is asked to read: one table, or a family of them.
import { someOf } from '../../base/display.js';
import { InputError, type Problem } from '../../base/problem.js';
import { listed } from '../../base/words.js';
import { patterns } from '../../contract/schema/pattern.js';
import type { DraftRequest } from '../../init/draft.js';
import { arrangeFamily, arrangeTable } from '../../init/family/arrangement.js';
import { type Described, readTimeColumns, type TimeRequest } from '../../init/family/time-columns.js';
import { surveyColumnOf } from '../../init/survey/survey-column.js';
import { arrangeByLoad } from '../../init/survey/versions.js';
import { findMembers } from '../../warehouse/family.js';
import type { Session } from '../../warehouse/session.js';
import { describeExisting, matchColumn, parseTableName } from '../../warehouse/table.js';
import { commaList } from '../options.js';
import type { InitFlags } from './command.js';
import { type Naming, namingOf } from './new-sources.js';
import { versioningOf } from './versioning.js';

export interface Subject {
  /** What the contract is called, unless a flag says. */
  readonly name: string;
  readonly namings: readonly Naming[];
  readonly warnings: readonly Problem[];
  /** It may scan a partition column of text, so it waits until the name is known to be free. */
  readonly request: () => Promise<Omit<DraftRequest, 'name' | 'labels' | 'today' | 'range'>>;
}

function timeRequest(
  { partition, grain, timezone, pattern }: InitFlags,
  tables: readonly Described[],
): TimeRequest {
  const [refusal] = (pattern && patterns.safeParse(pattern).error?.issues) ?? [];
  if (refusal) {
    const [message = '', help] = refusal.message.split('\n');
    throw new InputError({ code: 'bad-flags', message, help });
  }
  // A column's own name may hold a comma.
  const isOne = tables.some(({ columns }) => matchColumn(columns, partition));
  const names = isOne ? [] : commaList(partition);
  return { names: names.length > 0 ? names : [partition], grain, timezone, pattern };
}

async function oneTable(session: Session, relation: string, flags: InitFlags): Promise<Subject> {
  const { warehouse, progress } = session;
  const { dialect } = warehouse;
  const tables = await session.resolve([relation].concat(flags.versionTable ?? []));
  progress('Listing columns');
  const descriptions = await describeExisting(warehouse, tables);
  const [own, metadata] = tables.map((table, index) => ({
    table,
    columns: descriptions[index]?.columns ?? [],
  }));
  progress('Reading the project');
  const manifest = await session.manifest();
  const namings = tables.map((each) => namingOf(dialect, each, manifest));
  const [naming, versionNaming] = namings;
  if (!own || !naming) throw new Error('A name was resolved to no table.');
  const request: Subject['request'] = async () => {
    const { partition, readings } = await readTimeColumns(warehouse, [own], timeRequest(flags, [own]));
    const versioning = versioningOf(own, metadata, partition.column, flags);
    return {
      ...{ table: own.table, partition, versioning },
      columns: own.columns.map((column) => surveyColumnOf(dialect, column)),
      arrangement: {
        ...arrangeTable(dialect, partition, readings.flat()),
        ...arrangeByLoad(dialect, own.table, versioning),
      },
      relation: naming.relation,
      versionRelation: versionNaming?.relation,
    };
  };
  return { name: naming.table, namings, warnings: [], request };
}

async function family(session: Session, glob: string, flags: InitFlags): Promise<Subject> {
  const { warehouse, progress } = session;
  const { dialect } = warehouse;
  if ((flags.versionTable ?? flags.versionColumn) !== undefined) {
    const message = "A family's eras go by its tables, so init takes no version for one.";
    throw new InputError({
      code: 'bad-flags',
      message,
      help: 'Leave out the flags that start with --version.',
    });
  }
  progress('Listing tables');
  const found = await findMembers(warehouse, session, glob);
  const descriptions = await warehouse.describe(found);
  const manifest = await session.manifest();
  const tables = found.flatMap((table, index) => {
    const columns = descriptions[index]?.columns;
    return columns ? { table, columns, naming: namingOf(dialect, table, manifest) } : [];
  });
  const newest = tables.at(-1);
  if (!newest) {
    const help =
      'Check the name and --target. A * stands for any text in the name of a table, and needs quotes in a shell.';
    throw new InputError({
      code: 'no-table',
      message: `The warehouse has no table that fits ${glob}.`,
      help,
    });
  }
  const absent = found.filter((_, index) => !descriptions[index]).map(({ name }) => name);
  const pattern = glob.includes('(')
    ? glob
    : ((parseTableName(dialect, glob) ? glob.split('.').at(-1) : undefined) ?? glob);
  const relation = pattern === glob ? glob : newest.naming.relation.replace(/[^.]*$/, () => pattern);
  const request: Subject['request'] = async () => {
    const { partition, readings } = await readTimeColumns(warehouse, tables, timeRequest(flags, tables));
    const members = tables.map(({ naming, ...table }, index) => ({
      ...table,
      relation: naming.relation,
      time: readings[index] ?? [],
    }));
    const { columns, arrangement } = arrangeFamily(dialect, partition, members);
    return {
      ...{ partition, arrangement, relation },
      table: { ...newest.table, name: pattern, sql: glob },
      columns: columns.map((column) => surveyColumnOf(dialect, column)),
    };
  };
  const message = `The warehouse has no ${listed(someOf(absent))}, which the project declares.`;
  return {
    name: pattern.replaceAll(/[\d_\W]*\*[_\W]*/g, '_').replaceAll(/^_+|_+$/g, '') || 'family',
    namings: tables.map(({ naming }) => naming),
    warnings:
      absent.length > 0
        ? [{ code: 'no-table', message, help: 'Once it has, "erawise drift" says which era fits.' }]
        : [],
    request,
  };
}

export const subjectOf = (session: Session, relation: string, flags: InitFlags): Promise<Subject> =>
  (relation.includes('*') ? family : oneTable)(session, relation, flags);
