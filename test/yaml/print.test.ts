import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { dbtYaml } from '../../src/yaml/print.js';

const pieces = [
  ...[
    'a',
    'word',
    'Era 1',
    'é',
    '日本',
    '😀',
    'no',
    'Y',
    'null',
    'e5',
    'e-5',
    '1',
    '1.10',
    '12:30',
    '2024-01-01',
  ],
  ...[
    ' ',
    ' ',
    '\n',
    '\n',
    '\n\n',
    '- ',
    ': ',
    ' #',
    '---',
    '...',
    '<<',
    '\u00A0',
    '\u2028',
    '\uFEFF',
    '\u0085',
  ],
  ...'\t\r\0"\'\\`:#-_.,~%&*!|>?=([{',
];
const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 });
const sentence = fc
  .tuple(fc.constantFrom('a', 'In ', '- Era'), text, fc.constantFrom('', '.'))
  .map((all) => all.join(''));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    sentence,
    sentence,
    text,
    fc.constantFrom(true, null, undefined, 1.5, 2, -0, 'k'.repeat(1100), new Set(['a'])),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(fc.constantFrom('name', 'config', 'k'.repeat(1100)), text), tie('value'), {
      maxKeys: 3,
    }),
  ),
}));

test('YAML for dbt is the text that the library prints', () => {
  const law = fc.property(value, value, (config, model) => {
    const file = { version: 2, config, models: [model] };
    expect(dbtYaml(file)).toBe(
      stringify(file, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false }),
    );
  });
  fc.assert(law, { seed: 1, numRuns: 3000 });
});
