// Bundles src into dist. With --types it also writes the declarations of the package's exports.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// What nearly every command loads is bundled, which halves the start-up time.
const bundled = [
  '@babel/code-frame',
  'commander',
  'fastest-levenshtein',
  'picomatch',
  'tinyglobby',
  'write-file-atomic',
  'yaml',
  'zod',
];

/**
 * Most of zod goes unused, and costs time to load. This drops its translations. The rest drops out because
 * the source says `import * as z`: the named export `z` is one object that holds on to everything.
 */
const leanZod = {
  name: 'lean-zod',
  setup(bundler) {
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {};' }));
  },
};

const workers = globSync('src/**/*.worker.ts').map((file) => [basename(file, '.ts'), file]);

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { erawise: 'src/cli/erawise.ts', index: 'src/index.ts', ...Object.fromEntries(workers) },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  plugins: [leanZod],
  // write-file-atomic salts its temporary names with it.
  define: { __filename: 'import.meta.url' },
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !bundled.includes(name)),
  // Bundled CommonJS packages call require().
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  logLevel: 'warning',
});

if (process.argv.includes('--types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--declaration', '--emitDeclarationOnly', '--noCheck'], {
    stdio: 'inherit',
  });
}
