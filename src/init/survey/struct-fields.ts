// The fields of a struct, as columns to survey.
import { groupBy } from '../../base/collections.js';
import type { Dialect } from '../../dialects/dialect.js';
import { fieldSql, isRepeated, type StructField } from '../../dialects/structs.js';
import { isNameable } from '../../profile/columns/declared-type.js';
import { keyLabel } from '../../profile/keys/columns.js';
import { keyLimits } from '../../profile/keys/list.js';
import type { Subject } from '../../profile/scan.js';
import { notExamined } from './key-notes.js';
import type { SurveyColumn } from './survey-column.js';

const namesIn = (steps: StructField['steps']) => steps.flatMap((step) => ('field' in step ? step.field : []));

/** The steps before the first list or map. */
function outerSteps({ steps }: StructField): StructField['steps'] {
  const end = steps.findIndex((step) => 'into' in step);
  return end < 0 ? steps : steps.slice(0, end);
}

const isTooWide = ({ fields = [] }: SurveyColumn): boolean => fields.length > keyLimits.keys;

/** A list or a map is one field, whatever it holds. */
export function structFields(dialect: Dialect, column: SurveyColumn): (SurveyColumn & Subject)[] {
  const { structs, classify } = dialect.profiling;
  if (!structs || isTooWide(column)) return [];
  return groupBy(column.fields ?? [], (field) => JSON.stringify(outerSteps(field))).flatMap(([field]) => {
    const steps = outerSteps(field);
    if (steps.length === 0) return [];
    const nativeType = steps.length < field.steps.length ? 'array' : field.nativeType;
    const { type, family } = classify(nativeType);
    const path = namesIn(steps);
    return {
      ...{ name: keyLabel(column.name, path), nativeType, family, valueType: type },
      // A path gives text, of which only the types that every warehouse has can be made.
      type: isNameable(type) ? type : { kind: family === 'float' ? 'double' : 'text' },
      sql: fieldSql(structs, column.sql, steps),
      source: { column: column.source.column, path },
      notes: family === 'complex' ? [notExamined('It is left whole, as JSON text.')] : [],
    };
  });
}

/** What no column of the draft reads, so that drift need not report it. */
export function unreadFields(column: SurveyColumn): string[] {
  const { source, fields = [] } = column;
  if (isTooWide(column)) return [source.column];
  return fields.filter(isRepeated).map(({ steps }) => keyLabel(source.column, namesIn(steps)));
}
