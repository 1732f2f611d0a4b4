// One HTML file that loads nothing: the styles and scripts around whatever a command has to show.
import { createHash } from 'node:crypto';
import { chartStyle } from './chart-style.js';
import { attachCursors } from './cursor.browser.js';
import { type Content, Html, markup } from './html.js';
import { unfoldForPrint } from './print.browser.js';
import { style } from './style.js';

interface Page {
  readonly title: string;
  /** The dbt target that was read, and when. */
  readonly target: string;
  readonly now: Date;
  readonly body: Content;
}

export function pageShell({ title, target, now, body }: Page): string {
  const script = [attachCursors, unfoldForPrint].map((start) => `(${start.toString()})();`).join('\n');
  const hash = createHash('sha256').update(script).digest('base64');
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<meta name="generator" content="erawise">
<title>${title}</title>
<style>${new Html(style + chartStyle)}</style></head>
<body><header><h1>${title}</h1><p>Target ${target}, read on ${now.toISOString().slice(0, 16).replace('T', ' at ')} UTC by erawise</p></header>
<main>${body}</main>
<script>${new Html(script)}</script></body></html>
`.markup;
}
