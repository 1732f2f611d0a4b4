import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changelog } from '../../src/compat/changelog.js';
import { rules } from '../../src/compat/changes.js';
import { judge } from '../../src/compat/judge.js';
import { compatibilityModes } from '../../src/contract/grid/names.js';
import { grid } from './support.js';
import { nonEmpty } from '../support/non-empty.js';

const kinds = (columns) => changelog(grid(columns))[2].changes.map(({ rule }) => rule.id);

test.each([
  ['x: {since: 3}', ['add-optional']],
  ['x: {since: 3, required: true}', ['add-required']],
  ['x: {since: 3, null_rate: {max: 0}}', ['add-required']],
  ['x: {until: 2}', ['remove-optional']],
  ['x: {until: 2, required: true}', ['remove-required']],
  ['x: {until: 1, required: true}', []],
  ['x: {eras: {..2: {required: true}}}', ['required-to-optional']],
  ['x: {eras: {3: {required: true}}}', ['optional-to-required']],
  ['x: {type: text, values: [a], eras: {3: {values: [b]}}}', ['add-value', 'remove-value']],
  ['x: {type: text, values: [a, b], eras: {3: {values: [b, a]}}}', []],
  ['x: {type: double, values: [1], eras: {3: {values: [1.0]}}}', []],
  ['x: {type: text, eras: {..2: {values: [a]}}}', ['add-value']],
  ['x: {type: text, eras: {3: {values: [a]}}}', ['remove-value']],
  ['x: {type: text, eras: {..2: {stored: enum, values: [a]}}}', ['retype']],
  ['x: {type: text, values: [a], eras: {3: {stored: enum}}}', []],
  ['x: {eras: {..2: {column: old}}}', ['rename']],
  ['x: {eras: {..2: {column: X}}}', []],
  ['x: {eras: {..2: {column: X, quote: true}}}', ['rename']],
  ['x: {column: p, path: a, eras: {3: {path: b}}}', ['rename']],
  ['x: {eras: {..2: {column: old}, 3: {dual_write: old}}}', ['start-dual-write']],
  ['x: {column: old, eras: {3: {dual_write: new}}}', ['start-dual-write']],
  ['x: {eras: {..2: {column: old}, 3: {dual_write: other}}}', ['rename']],
  ['x: {eras: {1: {column: old}, 2: {dual_write: old}}}', ['remove-optional']],
  ['x: {required: true, eras: {..2: {column: old}, 2: {dual_write: x}}}', ['remove-required']],
  ['x: {type: bigint, eras: {..2: {scale: 100}}}', ['change-scale']],
  ["x: {type: date, pattern: '%d/%m/%Y', eras: {..2: {pattern: '%m/%d/%Y'}}}", ['change-pattern']],
  ["x: {type: double, stored: text, eras: {..2: {pattern: '1.234,5'}}}", ['change-pattern']],
  ["x: {type: date, eras: {..2: {pattern: '%d/%m/%Y'}}}", ['retype']],
  ["x: {type: date, pattern: ['%d/%m/%Y'], eras: {..2: {pattern: '%d/%m/%Y'}}}", []],
  ['x: {type: bigint, scale: 100, eras: {3: {scale: 1.0e2}}}', []],
  ['x: {meaning: gross, eras: {3: {meaning: net}}}', ['change-meaning']],
  ['x: {until: 1}\ny: {column: x, since: 3}', ['reuse-name']],
  ['x: {until: 2}\ny: {column: x, since: 3}', ['remove-optional', 'reuse-name']],
  ['x: {eras: {1: {column: old}}}\nold: {since: 3}', ['reuse-name']],
  ['x: {}\ny: {column: x, since: 3}', ['add-optional']],
  ['x: {eras: {2: {recorded: false}}}', ['add-optional']],
  ['x: {eras: {2: {recorded: false}, 3: {meaning: net}}}', ['reuse-name']],
])('%s is %j', (columns, expected) => {
  expect(kinds(columns)).toEqual(expected);
});

test.each([
  ['integer', 'bigint', 'widen'],
  ['smallint', 'integer', 'widen'],
  ['bigint', 'double', 'widen'],
  ['real', 'double', 'widen'],
  ['numeric(10,2)', 'numeric(12,3)', 'widen'],
  ['integer', 'numeric(12,2)', 'widen'],
  ['numeric(9,0)', 'integer', 'widen'],
  ['numeric(10,0)', 'integer', 'narrow'],
  ['double', 'integer', 'narrow'],
  ['numeric(10,2)', 'numeric(10,4)', 'retype'],
  ['numeric(10,2)', 'double', 'retype'],
  ['date', 'timestamp', 'retype'],
  ['bigint', 'text', 'retype'],
  ['int8', 'long', undefined],
])('%s to %s is %s', (from, to, kind) => {
  const found = kinds(`x: {type: text, stored: '${from}', eras: {3: {stored: '${to}'}}}`);
  expect(found).toEqual(kind ? [kind] : []);
});

test('the manual gives each rule its verdict', () => {
  const word = (value) => (value ? 'yes' : 'no');
  const rows = readFileSync(new URL('../../docs/compat.md', import.meta.url), 'utf8').replaceAll(/ +/g, ' ');
  for (const { id, summary, backward, forward, silent, bump } of nonEmpty(rules)) {
    expect(rows).toContain(
      `| \`${id}\` | ${summary} | ${[backward, forward, silent].map(word).join(' | ')} | ${bump} |`,
    );
  }
});

describe('modes', () => {
  const failingModes = (columns, eras?, rest?) =>
    compatibilityModes.filter((mode) => judge(grid(columns, eras, rest), { mode }).fails).join(' ');
  const accepted = '[1, {id: 2, breaking: Agreed.}, 3]';

  test.each([
    ['x: {since: 3}', ''],
    ['x: {since: 3, required: true}', 'backward backward_transitive full full_transitive'],
    ['x: {since: 2, required: true}', 'backward_transitive full_transitive'],
    ['x: {until: 2, required: true}', 'forward forward_transitive full full_transitive'],
    ['x: {until: 1, required: true}', 'forward_transitive full_transitive'],
    ['x: {eras: {1: {column: old}, 2: {dual_write: old}}}', ''],
    [
      'x: {type: text, eras: {1: {stored: date}, 2: {recorded: false}}}',
      'backward_transitive forward_transitive full_transitive',
    ],
  ])('%s fails %j', (columns, modes) => {
    expect(failingModes(columns)).toBe(modes);
  });

  test('an accepted break is not held against later eras', () => {
    expect(failingModes('x: {since: 2, required: true}', accepted)).toBe('');
  });

  test('a reason covers only the columns that broke in its era', () => {
    const columns =
      'x: {since: 2, required: true}\ny: {type: text, eras: {1: {stored: date}, 2: {recorded: false}}}';
    const failing = judge(grid(columns, accepted)).changes.filter(({ verdict }) => verdict === 'fails');
    expect(failing.map(({ column, from }) => [column.name, from.id])).toEqual([['y', '1']]);
  });

  test('a planned era is judged, and a lone era has nothing to break', () => {
    expect(judge(grid('x: {since: 2, required: true}', '[1, {id: 2, stage: planned}]')).fails).toBe(true);
    expect(judge(grid('x: {required: true}', '[1]'))).toMatchObject({ fails: false, changes: [] });
  });

  test('dropping what a consumer lists fails every mode, once, unless it is accepted', () => {
    const consumers = 'consumers: [{name: finance, columns: [x]}, {name: ops, columns: [id]}, anyone]';
    expect(failingModes('x: {until: 2}', undefined, consumers)).toBe(compatibilityModes.join(' '));
    expect(failingModes('x: {until: 1}', undefined, consumers)).toBe('');
    expect(failingModes('x: {until: 2}', '[1, 2, {id: 3, breaking: Told.}]', consumers)).toBe('');
    const { consumersToTell } = judge(grid('x: {until: 2}', undefined, consumers));
    expect(consumersToTell.map(({ name }) => name)).toEqual(['finance', 'anyone']);
  });

  test('what cannot be judged is said', () => {
    const { unjudged, fails } = judge(grid('x: {eras: {3: {sql: lower(y), map: {a: b}}}}'));
    expect(fails).toBe(false);
    expect(unjudged.map(({ message }) => message)).toEqual([
      'The "sql" of x differs between eras 2 and 3.',
      'The "map" of x differs between eras 2 and 3.',
    ]);
  });
});

describe('against an earlier contract', () => {
  const earlier = grid('x: {type: integer}\ny: {}', '[{id: 1, breaking: Old.}, {id: 2, versions: [2, 2b]}]');
  const [same, more] = ['', ', 3, 4'].map(
    (added) => `[{id: 1, breaking: Old.}, {id: 2, versions: [2, 2b]}${added}]`,
  );
  const failures = (columns, eras = same) => {
    const { changes, restatements } = judge(grid(columns, eras), { earlier, mode: 'backward' });
    return [
      ...changes.filter(({ verdict }) => verdict === 'fails').map(({ rule, to }) => `${rule.id} ${to.id}`),
      ...restatements
        .filter(({ accepted }) => !accepted)
        .map(({ kind, era, column }) => `${kind} ${era ?? column}`),
    ];
  };

  test.each([
    ['another column is declared', 'x: {type: int}\ny: {}\nz: {since: 2, required: true}', same, []],
    ['a type is stated', 'x: {type: integer}\ny: {type: text}', same, []],
    ['an expectation is tuned', 'x: {type: integer, range: {min: 0}}\ny: {}', same, []],
    ['a widening keeps the old type', 'x: {type: bigint, eras: {..2: {stored: integer}}}\ny: {}', more, []],
    ['a widening forgets it', 'x: {type: bigint}\ny: {}', more, ['edit-reading 1', 'edit-reading 2']],
    [
      'a break is not in the newest era',
      'x: {type: integer}\ny: {eras: {3..: {column: z}}}',
      more,
      ['rename 3'],
    ],
    ['an old reason stays', 'x: {type: integer, eras: {1: {scale: 10}}}\ny: {}', same, ['edit-reading 1']],
    [
      'the reason changes',
      'x: {type: integer, eras: {1: {scale: 10}}}\ny: {}',
      same.replace('Old', 'New'),
      [],
    ],
    ['history is masked', 'x: {type: integer, since: 2}\ny: {}', same, ['edit-reading 1']],
    ['a column is deleted', 'x: {type: integer}', more, ['delete-column y']],
    ['an era is deleted', 'x: {type: integer}\ny: {}', '[{id: 2, versions: [2, 2b]}]', ['delete-era 1']],
    ['a version is added', 'x: {type: integer}\ny: {}', same.replace('2b', '2b, 2c'), []],
    ['a version is lost', 'x: {type: integer}\ny: {}', same.replace('2b', '2c'), ['move-era 2']],
  ])('%s', (_, columns, eras, expected) => {
    expect(failures(columns, eras)).toEqual(expected);
  });

  test('a planned era may be edited, and is judged again', () => {
    const eras = '[1, {id: 2, stage: planned}]';
    const judged = judge(grid('x: {eras: {2: {column: y}}}', eras), { earlier: grid('x: {}', eras) });
    expect(judged.restatements).toEqual([]);
    expect(judged.changes.map(({ rule, verdict }) => [rule.id, verdict])).toEqual([['rename', 'fails']]);
  });
});

test('a change of the rows that old eras read is a warning', () => {
  const said = (eras, rest?) =>
    judge(grid('x: {}', eras, rest), { earlier: grid('x: {}', '[1, 2]') }).unjudged.map(
      ({ message }) => message,
    );
  expect(said('[1, 2]', 'where: id > 0')).toEqual([expect.stringContaining('"where"')]);
  expect(said('[{id: 1, relation: raw.old}, 2]')).toEqual([expect.stringContaining('"relation"')]);
  expect(said('[1, 2, {id: 3, relation: raw.new}]')).toEqual([]);
});

test.each([
  [undefined, '0', ['1', '2']],
  ['0', '1', ['1', '2']],
  ['0', undefined, ['1', '2']],
  ['0', '0.0', []],
])('an implied value that goes from %s to %s restates the eras %j', (was, is, eras) => {
  const implying = (value) =>
    grid(`x: {type: integer, since: 3${value ? `, implied: {value: ${value}, reason: Was ${value}.}` : ''}}`);
  const { restatements } = judge(implying(is), { earlier: implying(was) });
  expect(restatements.map(({ kind, era }) => [kind, era])).toEqual(eras.map((era) => ['edit-reading', era]));
});
