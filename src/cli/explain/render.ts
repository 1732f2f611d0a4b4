import { groupBy } from '../../base/collections.js';
import { counted } from '../../base/words.js';
import { changelog, whenEra } from '../../compat/changelog.js';
import { describeExpectations, describeReading } from '../../contract/grid/describe-cell.js';
import type { Cell, Column, Era, Grid } from '../../contract/grid/grid.js';
import { groupCells } from '../../contract/grid/runs.js';
import { typeText } from '../../contract/values/column-type.js';
import { relationText } from '../../contract/values/relation-name.js';
import { table } from '../output.js';

const width = 100;

/** Breaks text at spaces, and lines it up after `lead`. */
function hang(lead: string, text: string): string {
  const room = Math.max(40, width - lead.length);
  const lines = text.replaceAll(/\s*\n\s*/g, ' ').match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S+`, 'g'));
  return (lead + (lines ?? []).join(`\n${' '.repeat(lead.length)}`)).trimEnd();
}

const widest = (texts: readonly string[], most: number): number =>
  Math.min(most, Math.max(...texts.map(({ length }) => length)));

function heading(grid: Grid): string {
  const { name, relation, family, partition, eras, columns, owner, status, compatibility } = grid;
  const size = `${counted(columns.length, 'column')}, ${counted(eras.length, 'era')}`;
  const owned = owner && `owner ${[owner.team, owner.channel].filter(Boolean).join(' ')}`;
  return [
    hang(`${name}: `, `${relationText(family ?? relation)} by ${partition.column}; ${size}`),
    hang('', [status, compatibility, owned].filter(Boolean).join('; ')),
  ].join('\n');
}

/** Leaves out what goes without saying: a column read from its own name, in its own type. */
function phrases({ name, type }: Column, cell: Cell): string[] {
  const obvious = [`from ${name}`, type && `stored ${typeText(type)}`];
  return [...describeReading(cell), ...describeExpectations(cell)].filter((text) => !obvious.includes(text));
}

interface Variant {
  readonly mark: string;
  readonly eras: readonly Era[];
  readonly phrases: readonly string[];
}

const letter = (index: number): string =>
  (index >= 26 ? letter(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

/** The distinct ways in which the eras recorded a column. */
const variantsOf = (column: Column): Variant[] =>
  groupCells(
    column.cells.filter(({ recorded }) => recorded),
    (cell) => phrases(column, cell).join('\n'),
  ).map((cells, index) => ({
    mark: letter(index),
    eras: cells.map(({ era }) => era),
    phrases: phrases(column, cells[0]),
  }));

interface Row {
  readonly column: Column;
  readonly variants: readonly Variant[];
  readonly marks: ReadonlyMap<Era, string>;
}

function rowOf(column: Column): Row {
  const variants = variantsOf(column);
  const marks = new Map<Era, string>();
  for (const { eras, mark } of variants) for (const era of eras) marks.set(era, mark);
  return { column, variants, marks };
}

export function renderGrid(grid: Grid): string {
  const rows = grid.columns.map(rowOf);
  // Long ids would spread the grid too wide, so their eras go by number.
  const byId = grid.eras.reduce((sum, { id }) => sum + id.length + 1, 0) <= 60;
  const isNumbered = !byId && grid.eras.some(({ id }) => id.length > 3);
  const labels = grid.eras.map(({ id }, index) => (isNumbered ? `${index + 1}` : id));
  const nameWidth = widest(
    grid.columns.map(({ name }) => name),
    32,
  );
  return [
    heading(grid),
    eraLines(grid, labels),
    ...matrices(grid, rows, labels, nameWidth),
    `"." is not recorded${grid.columns.some(({ implied }) => implied) ? ', "=" is implied' : ''}. In each row, a new letter is a new reading or expectation:`,
    rows.map((row) => details(row, nameWidth)).join('\n'),
  ].join('\n\n');
}

function eraLines(grid: Grid, labels: readonly string[]): string {
  const leads = table(
    grid.eras.map(({ id }, index) => [labels[index] === id ? `era ${id}` : `${index + 1} = era ${id}`, '|']),
  ).split('\n');
  return grid.eras
    .map((era, index) => {
      const facts = [`${whenEra(grid, era)}.`, era.note, era.breaking && `Breaking: ${era.breaking}`];
      return hang(leads[index]?.slice(0, -1) ?? '', facts.filter(Boolean).join(' '));
    })
    .join('\n');
}

/** The grid itself, in as many bands of eras as the width asks for. */
function matrices(grid: Grid, rows: readonly Row[], labels: readonly string[], nameWidth: number): string[] {
  const bands: { era: Era; label: string }[][] = [];
  let used = width;
  grid.eras.forEach((era, index) => {
    const label = (labels[index] ?? '').padEnd(2);
    if (used + label.length + 1 > width) [used, bands[bands.length]] = [nameWidth + 1, []];
    used += label.length + 1;
    bands.at(-1)?.push({ era, label });
  });
  return bands.map((band) => {
    const line = (name: string, mark: (era: Era, label: string) => string) => {
      const shown = name.length > nameWidth ? `${name}\n${' '.repeat(nameWidth)}` : name.padEnd(nameWidth);
      return `${shown}  ${band.map(({ era, label }) => mark(era, label).padEnd(label.length)).join(' ')}`.trimEnd();
    };
    const body = rows.map(({ column, marks }) =>
      line(column.name, (era) => marks.get(era) ?? (column.implied ? '=' : '.')),
    );
    return [line('', (_, label) => label), ...body].join('\n');
  });
}

/** What all eras share goes beside the name, and what sets each letter apart goes below it. */
function details({ column, variants }: Row, nameWidth: number): string {
  const { name, type, backfilled, implied } = column;
  const shared = variants[0]?.phrases.filter((text) => variants.every((one) => one.phrases.includes(text)));
  const facts = [
    type ? typeText(type) : 'passed through',
    ...(shared ?? []),
    ...(backfilled === undefined ? [] : [`backfilled with ${JSON.stringify(backfilled)}`]),
    ...(implied ? [`implied ${JSON.stringify(implied.value)} (${implied.reason})`] : []),
  ];
  const lines = (variants.length > 1 ? variants : []).map((variant) => {
    const own = variant.phrases.filter((text) => !shared?.includes(text));
    return hang(`${' '.repeat(nameWidth)}  ${variant.mark}: `, own.join('; ') || 'as above');
  });
  return [hang(`${name.padEnd(nameWidth)}  `, facts.join('; ')), ...lines].join('\n');
}

export function renderChangelog(grid: Grid): string {
  const entries = changelog(grid).map(({ era, when, bump, changes, notes }, position) => {
    const recorded = grid.columns.filter(({ cells }) => cells[position]?.recorded).length;
    const quiet =
      position === 0 ? `The first era records ${counted(recorded, 'column')}.` : 'No column changes.';
    return [
      hang(`Era ${era.id} `, `(${when})${bump === 'none' ? '' : `: ${bump}`}`),
      era.note && hang('  ', era.note),
      era.breaking && hang('  Breaking: ', era.breaking),
      ...groupBy(changes, ({ rule }) => rule.id + rule.advice).flatMap((group) => [
        ...group.map(({ message }) => hang('  - ', message)),
        hang('    What to do: ', group[0].rule.advice),
      ]),
      ...notes.map((note) => hang('  - ', note)),
      changes.length + notes.length === 0 && `  ${quiet}`,
    ]
      .filter(Boolean)
      .join('\n');
  });
  return [heading(grid), ...entries].join('\n\n');
}
