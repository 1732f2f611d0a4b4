// A reading of the partition column, as a contract writes it and in words.
import { typeText } from '../values/column-type.js';
import { patternText } from '../values/pattern.js';
import type { PartitionReading } from './grid.js';

/** Those at their default are undefined. */
export const conversionKeys = ({ stored, pattern, truncate }: PartitionReading) => ({
  stored: stored && (stored.kind !== 'text' || !(pattern ?? truncate)) ? typeText(stored) : undefined,
  pattern: pattern?.length === 1 ? pattern[0] : pattern,
  truncate: truncate ? true : undefined,
});

export const partitionReadingKeys = (reading: PartitionReading) => ({
  column: reading.column,
  quote: reading.quote ? true : undefined,
  ...conversionKeys(reading),
});

/** As an era's `partition` is written, in its shortest form. */
export function partitionKey(readings: readonly PartitionReading[]) {
  const written = readings.map(partitionReadingKeys).map((keys) => {
    const isBare = Object.values(keys).filter((value) => value !== undefined).length === 1;
    return isBare ? keys.column : keys;
  });
  return written.length === 1 ? written[0] : written;
}

export const describePartition = (readings: readonly PartitionReading[]): string =>
  readings
    .map(({ column, stored, pattern }) =>
      stored ? `${column} (${pattern ? patternText(pattern) : typeText(stored)})` : column,
    )
    .join(' or ');
