// Runs every benchmark, or those whose file name contains an argument: npm run bench -- lint diff
// A benchmark is a file NAME.bench.js whose default export prints its figures through measure.js.
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';

const wanted = process.argv.slice(2);
const files = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.js'))
  .filter((file) => wanted.length === 0 || wanted.some((part) => file.includes(part)));
if (files.length === 0) throw new Error(`No benchmark matches ${wanted.join(', ')}.`);

console.log(
  `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
for (const file of files) {
  console.log(`\n${file.replace('.bench.js', '')}`);
  await (await import(`./${file}`)).default();
}
