// A reading of the partition column, as a contract writes it and in words.
import { typeText } from '../values/column-type.js';
import type { PartitionReading } from './grid.js';

/** Those at their default are undefined. */
export const partitionReadingKeys = ({ column, quote, stored }: PartitionReading) => ({
  column,
  quote: quote || undefined,
  stored: stored && typeText(stored),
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
  readings.map(({ column, stored }) => (stored ? `${column} (${typeText(stored)})` : column)).join(' or ');
