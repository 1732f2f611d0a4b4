// The suite that every dialect passes. Beside `dialect` and `open`, an engine has `nestedTables`, and may have:
// `samples` and `scenarios`, to do less where queries are slow; `rowsSql(names, cells)`, where there is no VALUES;
// `oddName`, the oddest column name that it allows, and `notInNames`, a pattern of what no name may hold;
// `needsPartitionType`, where literals are not coerced;
// `hasDoubleEpochs`, where a stand-in takes an epoch through a double;
// `tooSmallForDouble`, the texts that its cast refuses where others read 0.
import { describe } from 'vitest';
import { checkSuite } from './checks.js';
import { conversionSuite } from './conversion.js';
import { eraDateSuite, impliedSuite } from './dates-and-implied.js';
import { familySuite } from './family.js';
import { guaranteeSuite } from './guarantees.js';
import { keySuite } from './keys.js';
import { lawSuite } from './laws.js';
import { patternSuite } from './patterns.js';
import { hasStructs, structSuite } from './structs.js';
import { usersTextSuite } from './users-text.js';
import { viewSuite } from './views.js';

export function dialectSuite(engine) {
  describe('conversion', () => conversionSuite(engine));
  describe('patterns', () => patternSuite(engine));
  describe('views', () => viewSuite(engine));
  describe('checks', () => checkSuite(engine));
  describe('era dates', () => eraDateSuite(engine));
  describe('implied values', () => impliedSuite(engine));
  describe('families', () => familySuite(engine));
  describe('guarantees', () => guaranteeSuite(engine));
  describe('laws', () => lawSuite(engine));
  if (hasStructs(engine)) describe('structs', () => structSuite(engine));
  describe('JSON keys', () => keySuite(engine));
  describe("users' text", () => usersTextSuite(engine));
}
