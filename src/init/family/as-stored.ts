// The survey reads a family's column under one name and in one type. Each era's cell must name what its tables have.
import { sameType } from '../../contract/values/column-type.js';
import type { MergedColumn } from '../columns/merged-column.js';
import type { Surveyed } from '../survey/survey.js';
import type { FoundEra, Timeline } from '../survey/timeline.js';
import { storedIn } from './member.js';

function inEra(era: FoundEra | undefined, column: Surveyed): Surveyed {
  const stored = era && storedIn(era, column);
  if (!stored) return column;
  const named = { ...column, source: { ...column.source, column: stored.name } };
  if (column.source.path.length > 0 || sameType(stored.type, column.type)) return named;
  const { type, family, nativeType } = stored;
  return { ...named, type, family, nativeType };
}

export const asStored = (merged: MergedColumn, { eras }: Timeline): MergedColumn => ({
  ...merged,
  readings: merged.readings.map((reading, at) => ({
    ...reading,
    sources: reading.sources.map((column) => inEra(eras[at], column)),
  })),
});
