import { counted } from '../../base/words.js';
import { changelog } from '../../compat/changelog.js';
import type { ImportResult } from '../../importers/import.js';

export const importJson = ({ grid, schemas, isNew, unexpressed, warnings }: ImportResult): object => ({
  table: grid.name,
  file: grid.at.file,
  created: isNew,
  eras: grid.eras
    .slice(grid.eras.length - schemas.length)
    .map(({ id }, index) => ({ id, file: schemas[index]?.file, version: schemas[index]?.version ?? null })),
  not_expressed: unexpressed,
  warnings: warnings.map(({ at, ...rest }) => ({ ...rest, ...at })),
});

export function renderImport({ grid, schemas, isNew }: ImportResult): string {
  const { name, at, columns, eras } = grid;
  if (schemas.length === 0) {
    const hint =
      grid.version.kind === 'starts'
        ? ''
        : ' To declare a new version with the same columns, add --versions.';
    return `${at.file} has these schemas already, and is unchanged.${hint}`;
  }
  const added = counted(schemas.length, 'era');
  const entries = changelog(grid).slice(-schemas.length);
  return [
    isNew
      ? `Wrote ${at.file}: ${added}, ${counted(columns.length, 'column')}.`
      : `Added ${added} to ${at.file}.`,
    ...entries.flatMap(({ era, when, changes }, index) => [
      `Era ${era.id} (${when}) is ${schemas[index]?.file ?? ''}`,
      ...changes.map(({ message }) => `  ${message}`),
    ]),
    `Next: erawise ${eras.length > 1 ? 'compat' : 'explain'} ${name}`,
  ].join('\n');
}
