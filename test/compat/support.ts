import { readContract } from '../../src/contract/read.js';

/** A contract whose eras, columns and other keys are given as YAML. */
export const contractText = (columns, eras = '[1, 2, 3]', rest = '') =>
  `format: 1\nname: t\nrelation: raw.t\npartition: d\nversion: {column: v}\neras: ${eras}\ncolumns:\n  id: {type: bigint}\n  ${columns.replaceAll('\n', '\n  ')}\n${rest}`;

export const grid = (columns, eras?, rest?) => readContract('eras/t.yml', contractText(columns, eras, rest));
