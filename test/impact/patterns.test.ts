import { expect, test } from 'vitest';
import { impactIn, project } from './support.js';

const contract = `format: 1
name: events
relation: raw.t
partition: day
eras: [{id: 1}]
columns:
  seen: {type: date, pattern: ['%d/%m/%Y', '%d/%m/%y']}
  price: {type: 'numeric(8,2)', pattern: '1.234,5'}
  sent: {type: timestamp, stored: bigint, pattern: epoch_s}
`;

test.each([
  ['seen', { change: 'new-value', value: '14/08/93' }, undefined],
  ['seen', { change: 'new-value', value: '1993-08-14' }, 'does not match'],
  ['seen', { change: 'new-value', value: '30/02/2024' }, 'does not match'],
  ['seen', { change: 'retype', to: 'date' }, 'does not match'],
  ['price', { change: 'new-value', value: '1.048,50' }, undefined],
  ['price', { change: 'new-value', value: '1048.50' }, 'does not match'],
  ['price', { change: 'new-value', value: '0,125' }, 'has no room'],
  ['price', { change: 'retype', to: 'double' }, 'may misread'],
  ['sent', { change: 'new-value', value: '1704067200000' }, 'does not match'],
])('%s under %j is judged by its pattern', async (column, change, said) => {
  const place = project({}, { files: { 'eras/events.yml': contract } });
  const { entries } = await impactIn(place, `raw.t.${column}`, change);
  const messages = entries.flatMap(({ reasons }) => reasons.map(({ message }) => message));
  expect(messages.filter((message) => message.startsWith('The pattern'))).toEqual(
    said ? [expect.stringContaining(said)] : [],
  );
});
