import { expect, test } from 'vitest';
import { timePatternsFor } from '../../src/profile/columns/time-patterns.js';

test.each([
  [['2024-01-05', ' 2024-02-29 '], 'date', []],
  [['2024-01-05', '2024-01-05T10:00:00Z'], 'timestamp', []],
  [['14/08/93', '01/02/2021', '02/02/2021'], 'date', ['%d/%m/%Y', '%d/%m/%y']],
  [['01/08/05', '31/05/06'], 'date', ['%d/%m/%y']],
  [['93/08/14', '94/01/02'], 'date', ['%y/%m/%d']],
  [['1/1/2015 0:01', '1/31/2015 23:59', '2016-10-01 00:00:07'], 'timestamp', ['%m/%d/%Y %H:%M', 'iso']],
  [['12/31/2019 11:05:00 PM'], 'timestamp', ['%m/%d/%Y %I:%M:%S %p']],
  [['31.12.2019', '1/13/2020'], 'date', ['%d.%m.%Y', '%m/%d/%Y']],
  [['May 5, 2020', 'June 15, 2020'], 'date', ['%B %d, %Y']],
  [['05-MAY-20', '15-JUN-20'], 'date', ['%d-%b-%y']],
  [['Wed Oct 10 20:19:24 +0000 2018'], 'timestamp', ['%a %b %d %H:%M:%S %z %Y']],
  [['10/Oct/2000:13:55:36 -0700'], 'timestamp', ['%d/%b/%Y:%H:%M:%S %z']],
  [['2020-01-05 10:00:00.123 UTC'], 'timestamp', ['%Y-%m-%d %H:%M:%S.%f UTC']],
  [['20240105', '20240229'], 'date', ['%Y%m%d']],
  [['2024年1月5日'], 'date', ['%Y年%m月%d日']],
])('%j is a %s by %j', (texts, kind, pattern) => {
  expect(timePatternsFor(texts)).toEqual({ type: { kind }, pattern, truncate: false, unread: 0, rivals: [] });
});

test('digits past the microsecond need truncate, unless they are zeros', () => {
  expect(timePatternsFor(['2020-10-22T14:43:49.6182825-07:00'])).toMatchObject({
    pattern: [],
    truncate: true,
  });
  expect(timePatternsFor(['2020-10-22T14:43:49.6182820-07:00'])).toMatchObject({ truncate: false });
});

test('what cannot be read is counted', () => {
  expect(timePatternsFor(['30/01/2024', '31/01/2024', '13/01/2024', '30/02/2024', 'soon'])?.unread).toBe(2);
});

test.each([
  [
    ['01/02/2024', '01/03/2024'],
    ['%d/%m/%Y', '%m/%d/%Y'],
  ],
  [
    ['13/02/2024', '14/02/2024', '02/13/2024'],
    ['%d/%m/%Y', '%m/%d/%Y'],
  ],
  [
    ['21/01/01', '21/12/31'],
    ['%d/%m/%y', '%y/%m/%d'],
  ],
])('the order of %j is in doubt', (texts, patterns) => {
  const found = timePatternsFor(texts);
  expect([found, ...(found?.rivals ?? [])].flatMap((reading) => reading?.pattern)).toEqual(patterns);
});

test.each([[[]], [['open', 'closed']], [['1.2.10', '1.3.11']], [['10.0.0.1']], [['12345678']], [['10:30']]])(
  '%j are no times',
  (texts) => expect(timePatternsFor(texts)).toBeUndefined(),
);
