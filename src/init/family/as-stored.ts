// The survey reads a family's column under one name and in one type. Each era's cell must name what its tables have.
import { sameType } from '../../contract/values/column-type.js';
import type { Surveyed } from '../survey/survey.js';
import type { FoundEra } from '../survey/timeline.js';
import { storedIn } from './member.js';

export function asStored(era: FoundEra, column: Surveyed): Surveyed {
  const stored = storedIn(era, column);
  if (!stored) return column;
  const named = { ...column, source: { ...column.source, column: stored.name } };
  if (column.source.path.length > 0 || sameType(stored.type, column.type)) return named;
  const { type, family, nativeType } = stored;
  return { ...named, type, family, nativeType, typedText: family === 'text' ? column.typedText : undefined };
}
