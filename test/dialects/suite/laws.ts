import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exactUnits } from './reference.js';
import { sorted, workbench } from './workbench.js';

const day = (index) => (index === null ? null : `2024-01-1${index}`);
const maybe = (arbitrary) => fc.option(arbitrary, { freq: 4 });
const version = maybe(fc.integer({ min: 1, max: 5 }));

const physical = { a: 'text', b: 'text', i: 'integer' };
const text = maybe(fc.constantFrom('1', '2', ' 2 ', '2.5', '0.01', '', 'n/a', '1e1', '99999999999'));
const row = fc.record({
  p: maybe(fc.nat(5)),
  v: version,
  a: text,
  b: text,
  i: maybe(fc.constantFrom(1, 2, -1, 2147483647)),
});

const cell = fc.record({
  recorded: fc.constantFrom(true, true, true, false),
  column: fc.constantFrom(...Object.keys(physical)),
  null_if: fc.subarray(['', 'n/a', '-1']),
  scale: fc.constantFrom('1', '1', '100', '0.5'),
  map: fc.constantFrom({}, {}, { 2: '3' }, { 'n/a': '0' }),
});

const column = (eras) =>
  fc
    .record({
      type: fc.constantFrom('text', 'integer', 'numeric(8,2)'),
      // Half of the columns are read alike in all eras.
      cells: fc
        .oneof(
          fc.array(cell, { minLength: eras, maxLength: eras }),
          cell.map((one) => Array(eras).fill(one)),
        )
        .filter((cells) => cells.some(({ recorded }) => recorded)),
    })
    .map(({ type, cells }) => ({
      type,
      cells: cells.map((one) => ({
        ...one,
        stored: physical[one.column],
        scale: type === 'text' ? undefined : one.scale,
      })),
    }));

const scenario = fc.integer({ min: 1, max: 4 }).chain((eras) =>
  fc.record({
    eras: fc.constant(eras),
    by: fc.constantFrom('metadata', 'row', 'starts'),
    quarantine: fc.boolean(),
    columns: fc.array(column(eras), { minLength: 1, maxLength: 4 }),
    rows: fc.array(row, { minLength: 10, maxLength: 40, size: 'max' }),
    metadata: fc.array(fc.tuple(maybe(fc.nat(5)), version), { minLength: 4, maxLength: 9 }),
  }),
);

/** The number of a row's era. Era n has version n, and starts on day n. */
function eraOf({ eras, by, metadata }, { p, v }) {
  if (by === 'starts') return p ? Math.min(p, eras) : null;
  const versions = new Set(
    by === 'row' ? [v] : metadata.filter(([key]) => key !== null && key === p).map(([, listed]) => listed),
  );
  const [only] = versions;
  return versions.size === 1 && only !== null && only <= eras ? only : null;
}

const comparable = (type, value) =>
  type === 'text' || value === null ? value : String(exactUnits(value, type));

function reading({ type, cells }, era, data) {
  const alike = cells.every((one) => JSON.stringify(one) === JSON.stringify(cells[0]));
  const { recorded, column: name, null_if, scale, map } = cells[(era ?? 1) - 1];
  if (era === null && !alike) return [null, 'unknown_era'];
  if (!recorded) return [null, 'not_recorded'];
  const stored = data[name] === null ? null : String(data[name]);
  if (stored === null || null_if.includes(stored)) return [null, 'missing'];
  const value = type === 'text' ? stored : (exactUnits(stored, type, scale)?.toString() ?? null);
  const renamed = Object.keys(map).find((key) =>
    key === 'n/a' ? key === stored : comparable(type, key) === value,
  );
  if (renamed !== undefined) return [comparable(type, map[renamed]), 'recorded'];
  return [value, value === null ? 'unparseable' : 'recorded'];
}

/** Laws that hold for any contract and any rows. */
export function lawSuite(engine) {
  const { table, contract } = workbench(engine);

  test('the view agrees with a plain reading, row for row, and both layouts of tests agree', async () => {
    const law = fc.asyncProperty(scenario, async (given) => {
      const relation = await table(
        { id: 'integer', p: 'date', v: 'integer', ...physical },
        given.rows.map(({ p, v, a, b, i }, id) => [id, day(p), v, a, b, i]),
      );
      const metadata = async () => ({
        table: await table(
          { p: 'date', v: 'integer' },
          given.metadata.map(([p, v]) => [day(p), v]),
        ),
        column: 'v',
      });
      const columns = given.columns.map(({ type, cells }, index) => [
        `c${index}`,
        { type, state: true, eras: Object.fromEntries(cells.map((one, era) => [era + 1, one])) },
      ]);
      const view = contract({
        relation,
        partition: 'p',
        version:
          given.by === 'metadata'
            ? await metadata()
            : given.by === 'row'
              ? { column: 'v', type: given.quarantine ? undefined : 'integer' }
              : undefined,
        eras: Array.from({ length: given.eras }, (_, index) => ({
          id: index + 1,
          starts: given.by === 'starts' ? day(index + 1) : undefined,
        })),
        on_violation: given.quarantine ? 'quarantine' : 'reject',
        columns: { id: null, ...Object.fromEntries(columns) },
      });

      const names = ['id', 'era', ...columns.flatMap(([name]) => [name, `${name}__state`])];
      const plain = (rows) =>
        sorted(
          rows.map((one) =>
            one.map((value, at) =>
              at > 1 && at % 2 === 0 ? comparable(given.columns[at / 2 - 1].type, value) : value,
            ),
          ),
        );
      const wanted = given.rows.map((data, id) => {
        const era = eraOf(given, data);
        return [String(id), era && String(era), ...given.columns.flatMap((one) => reading(one, era, data))];
      });
      const damaged = new Set(
        given.rows
          .filter((_, id) => wanted[id][1] === null || wanted[id].includes('unparseable'))
          .map(({ p }) => p),
      );
      const isHeld = (_, id) => given.quarantine && damaged.has(given.rows[id].p);

      expect(plain(await view.rows(...names))).toEqual(sorted(wanted.filter((one, id) => !isHeld(one, id))));
      if (given.quarantine)
        expect(plain(await view.quarantined(...names))).toEqual(sorted(wanted.filter(isHeld)));
      else expect(await view.combinedViolations()).toEqual(await view.violations());
    });
    await fc.assert(law, { seed: 7, numRuns: engine.scenarios ?? 60, endOnFailure: true });
  });
}
