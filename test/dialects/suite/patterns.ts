import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nonEmpty } from '../../support/non-empty.js';
import { groupedUnits, microsecondsBy, microsecondsIn, months, weekdays } from './pattern-reference.js';
import { exactUnits } from './reference.js';
import { workbench } from './workbench.js';

const padded = (min, max) =>
  fc
    .tuple(fc.integer({ min, max }), fc.constantFrom(2, 2, 2, 1))
    .map(([n, width]) => String(n).padStart(width, '0'));
const anyCase = (names) =>
  fc.constantFrom(...names.flatMap((name) => [name, name.toUpperCase(), name.toLowerCase()]));
const short = (names) => names.map((name) => name.slice(0, 3));

/** Each reaches a little past what is valid. */
const fieldTexts = {
  Y: fc.constantFrom('1900', '1969', '2000', '2023', '2024', '2024', '9998', '1600', '0000', '93', '20240'),
  y: padded(0, 99),
  m: padded(0, 13),
  d: fc.oneof(padded(0, 32), padded(28, 31)),
  H: padded(0, 24),
  I: padded(0, 13),
  M: padded(0, 60),
  S: padded(0, 60),
  f: fc.stringMatching(/^[0-9]{1,7}0{0,2}$/),
  b: anyCase([...short(months), 'Sept', 'Mai']),
  B: anyCase([...months, 'Jan']),
  a: anyCase([...short(weekdays), 'Xyz']),
  A: anyCase([...weekdays, 'Someday']),
  p: anyCase(['AM', 'PM']),
  z: fc.constantFrom('Z', '+00', '-07:00', '+0530', '+14:00', '-0030', '+16:00', '+01:60', '+1'),
};

/** One text in four has a character changed, dropped or added. */
const damaged = (texts) =>
  fc
    .tuple(
      texts,
      fc.nat(40),
      fc.nat(1),
      fc.constantFrom('', '0', '1', ' ', '\n', '/', '.', ',', 'x', '#'),
      fc.nat(3),
    )
    .map(([text, at, gone, char, chance]) => {
      const place = at % (text.length + 1);
      return chance > 0 ? text : text.slice(0, place) + char + text.slice(place + gone);
    });

const textsLike = (pattern) =>
  damaged(
    fc
      .tuple(
        ...pattern
          .match(/%-?.|./g)
          .map((piece) => (piece.length > 1 ? fieldTexts[piece.at(-1)] : fc.constant(piece))),
      )
      .map((pieces) => pieces.join('')),
  );

const timeCases = [
  { type: 'date', pattern: ['%d/%m/%Y', '%d/%m/%y'] },
  { type: 'date', pattern: ['%Y%m%d', '%-d%m%Y'] },
  { type: 'date', pattern: ['%A, %B %d, %Y', '%b-%y', '%Y年%m月%d日'] },
  { type: 'timestamp', pattern: ['%m/%d/%Y %H:%M', '%d.%m.%y (%H.%M.%S)'] },
  { type: 'timestamp', pattern: ['%y-%m-%dT%H:%M:%S', '%Y%m%d%H%M', '%m-%Y', '%Y%-m'] },
  { type: 'timestamp', pattern: ['%d-%b-%y %I:%M:%S.%f %p'] },
  { type: 'timestamp', pattern: ['%Y%m%d_%H%M%S%f'], truncate: true },
  { type: 'timestamp', pattern: ['%a %b %d %H:%M:%S %z %Y', '%Y/%m/%dT%I%p%z'] },
];

/** A pattern never raises and never guesses. */
export function patternSuite(engine) {
  const { table, contract } = workbench(engine);
  const numRuns = Math.min(engine.samples ?? 400, 400);

  /** Each input as the cell reads it: the value's text, or the state where there is none. */
  async function read(stored, inputs, keys) {
    const relation = await table(
      { p: 'integer', x: stored },
      inputs.map((input, index) => [index, input]),
    );
    const view = contract({
      relation,
      partition: 'p',
      eras: [{ id: 1 }],
      columns: { x: { stored, ...keys } },
    });
    const rows = await view.rows('p', 'x', 'x__state');
    return rows.sort((a, b) => a[0] - b[0]).map(([, value, state]) => value ?? state);
  }

  const asTime = (text) => (/^\d/.test(text) ? microsecondsIn(text) : text);

  async function expectTimes(stored, keys, cases) {
    const found = await read(
      stored,
      cases.map(([input]) => input),
      keys,
    );
    expect(found.map((text, at) => [cases[at][0], asTime(text)])).toEqual(
      cases.map(([input, wanted = 'unparseable']) => [input, asTime(wanted)]),
    );
  }

  test('a list is tried in order, and only days that exist are read', () =>
    expectTimes('text', { type: 'date', pattern: ['%d/%m/%Y', '%d/%m/%y', 'iso'], null_if: ['-'] }, [
      ['14/08/93', '1993-08-14'],
      ['1/2/2024', '2024-02-01'],
      [' 29/02/2024\r\n', '2024-02-29'],
      ['31/12/68', '2068-12-31'],
      ['01/01/69', '1969-01-01'],
      ['2024-03-01', '2024-03-01'],
      ['-', 'missing'],
      [null, 'missing'],
      ...['30/02/2024', '29/02/1900', '14/08/993', '08/14/2021', '14/08/2021 10:00', 'infinity', ''].map(
        (text) => [text],
      ),
    ]));

  test('each month ends on its own day', () => {
    const days = [28, 29, 30, 31].flatMap((day) => months.map((_, at) => [day, at + 1]));
    const iso = (day, month) => `2023-${String(month).padStart(2, '0')}-${day}`;
    const exists = (day, month) => new Date(Date.UTC(2023, month - 1, day)).getUTCDate() === day;
    return expectTimes(
      'text',
      { type: 'date', pattern: '%d.%m.%Y' },
      days.map(([day, month]) => [`${day}.${month}.2023`, exists(day, month) ? iso(day, month) : undefined]),
    );
  });

  test('a date from a whole number has all eight digits', () =>
    expectTimes('integer', { type: 'date', pattern: '%Y%m%d' }, [
      ['20240229', '2024-02-29'],
      ['2024111'],
      ['20230229'],
      ['0'],
    ]));

  test('a date may have a clock only at midnight', () =>
    expectTimes('text', { type: 'date', pattern: '%m/%d/%Y %I:%M %p' }, [
      ['1/5/2020 12:00 AM', '2020-01-05'],
      ['1/5/2020 12:00 PM'],
    ]));

  test('truncate cuts, and does not round', () =>
    expectTimes('text', { type: 'timestamp', truncate: true }, [
      ['2020-10-22T14:43:49.6182825-07:00', '2020-10-22 21:43:49.618282'],
      ['2020-12-31 23:59:59.999999999', '2020-12-31 23:59:59.999999'],
      ['2020-12-31 10:00', '2020-12-31 10:00:00'],
      ['2020-12-31 23:59:59.9999999x'],
    ]));

  test.each(['bigint', 'text'])('an epoch in a %s is read in the years 1 to 9999', async (stored) => {
    await expectTimes(stored, { type: 'timestamp', pattern: 'epoch_ms' }, [
      ['1704067200123', '2024-01-01 00:00:00.123'],
      ['-1', '1969-12-31 23:59:59.999'],
      engine.hasDoubleEpochs
        ? ['253402300799000', '9999-12-31 23:59:59']
        : ['253402300799999', '9999-12-31 23:59:59.999'],
      ['253402300800000'],
      ['-62135596800001'],
      ['9223372036854775807'],
    ]);
    await expectTimes(stored, { type: 'date', pattern: 'epoch_s' }, [
      ['1704067200', '2024-01-01'],
      ['-86400', '1969-12-31'],
      ['1704067201'],
      ['1704067200000'],
    ]);
  });

  test('an epoch may have a fraction', async () => {
    const cases = [
      ['1512085950.000216', '2017-11-30 23:52:30.000216'],
      ['-0.5', '1969-12-31 23:59:59.5'],
      ['1.7040672E9', '2024-01-01'],
      ['soon'],
    ];
    await expectTimes('text', { type: 'timestamp', pattern: 'epoch_s' }, [...cases, ['1.0000009']]);
    await expectTimes('text', { type: 'timestamp', pattern: 'epoch_s', truncate: true }, [
      ...cases,
      ['1.0000009', '1970-01-01 00:00:01'],
    ]);
    await expectTimes('double', { type: 'timestamp', pattern: 'epoch_s' }, [
      ['1704067200.5', '2024-01-01 00:00:00.5'],
      ['1e300'],
    ]);
  });

  test('every way to an instant gives the same one', async () => {
    const relation = await table({ p: 'integer', n: 'bigint', local: 'text', utc: 'text' }, [
      [1, '1710037800', '09/03/2024 19:30 -0700', '10/03/2024 02:30'],
    ]);
    const columns = {
      a: { type: 'timestamptz', column: 'n', stored: 'bigint', pattern: 'epoch_s' },
      b: { type: 'timestamptz', column: 'local', pattern: '%d/%m/%Y %H:%M %z' },
      c: { type: 'timestamptz', column: 'utc', pattern: '%d/%m/%Y %H:%M' },
      d: { type: 'timestamptz', sql: "'2024-03-10 02:30:00Z'", stored: 'text' },
    };
    const [[a, b, c, d]] = await contract({ relation, partition: 'p', eras: [{ id: 1 }], columns }).rows(
      'a',
      'b',
      'c',
      'd',
    );
    expect(d).toMatch(/^2024-03-/);
    expect([a, b, c].map(microsecondsIn)).toEqual([d, d, d].map(microsecondsIn));
  });

  test.each(nonEmpty(timeCases))('$pattern agrees with a plain reading', async (keys) => {
    const inputs = fc.sample(fc.oneof(...keys.pattern.map(textsLike)), { seed: 1, numRuns });
    const wanted = inputs.map(
      (input) =>
        keys.pattern.map((one) => microsecondsBy(one, input, keys)).find((time) => time !== null) ??
        'unparseable',
    );
    expect(wanted.filter((time) => time !== 'unparseable').length).toBeGreaterThan(numRuns / 20);
    const found = (await read('text', inputs, keys)).map(asTime);
    expect(inputs.filter((_, at) => found[at] !== wanted[at])).toEqual([]);
  });

  test.each([
    ['1.234,5', 'numeric(10,2)', '1'],
    ['1,234.5', 'integer', '100'],
  ])('%s is grouped exactly or not at all', async (pattern, type, scale) => {
    const grouped = fc
      .stringMatching(/^[+-]?([0-9]{0,5}|[0-9]{1,3}(g[0-9]{3}){1,3})(p[0-9]{1,3})?$/)
      .map((text) => text.replaceAll('g', pattern[1]).replace('p', pattern[5]));
    const inputs = [
      ...['1.048,50', '1,048.50', '10.48,5', '12,5', '1.234', '1,234', '0.123', '0,123', '1e3', '', '-'],
      ...fc.sample(damaged(grouped), { seed: 1, numRuns }),
    ];
    const found = await read('text', inputs, { type, pattern, scale });
    expect(
      inputs.filter((input, at) => exactUnits(found[at], type) !== groupedUnits(pattern, input, type, scale)),
    ).toEqual([]);
    expect(found.slice(0, 3).map(Number)).toEqual(
      pattern === '1.234,5' ? [1048.5, NaN, NaN] : [NaN, 104850, NaN],
    );
  });
}
