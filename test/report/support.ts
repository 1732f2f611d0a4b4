import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { reportPage } from '../../src/report/page.js';
import { folder } from '../support/folder.js';

export const findProgram = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((dir) => names.map((name) => join(dir, name)))
    .find(existsSync);

export const pageOf = (drift, log = []) =>
  reportPage({
    ...{ project: 'shop', target: 'dev', now: new Date('2026-03-01T12:00:00Z'), log },
    tables: [{ ...drift, relations: ['raw.events'], stale: [] }],
  });

/** Gives a function that opens HTML as a file. A page that logs, throws or loads anything fails its test. */
export function withBrowser(launch) {
  const complaints = [];
  let browser;
  beforeAll(async () => void (browser = await launch()));
  afterEach(() => expect(complaints.splice(0)).toEqual([]));
  afterAll(() => browser.close());
  return async (html, options) => {
    const { dir } = folder({ 'report.html': html });
    const tab = await browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
    tab.on('pageerror', (error) => complaints.push(error));
    tab.on('console', (message) => complaints.push(message.text()));
    // Firefox draws its own marker of a fold from a data URL.
    const isOwn = (request) => request.isNavigationRequest() || request.url().startsWith('data:');
    tab.on('request', (request) => isOwn(request) || complaints.push(request.url()));
    await tab.goto(pathToFileURL(join(dir, 'report.html')).href);
    return tab;
  };
}

/** What the heatmap reads out after these keys. */
export async function press(tab, ...keys) {
  for (const chord of keys.map((key) => key.split('+'))) {
    for (const key of chord) await tab.keyboard.down(key);
    for (const key of chord) await tab.keyboard.up(key);
  }
  return tab.$eval('.heat .readout', (it) => [...it.childNodes].map((node) => node.textContent).join(' | '));
}
