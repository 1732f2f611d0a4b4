/**
 * What SQL can do with a column. `number` is exact and `float` is not. `scalar` is any other type that can be
 * grouped and written as text, such as a UUID. `complex` (JSON, arrays, structs, bytes) can only be tested for null.
 */
export type TypeFamily =
  'text' | 'boolean' | 'number' | 'float' | 'date' | 'timestamp' | 'scalar' | 'complex';

export type Profiling = object;
