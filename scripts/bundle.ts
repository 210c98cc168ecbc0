import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { bundleCharts } from './bundle-charts.js';
import { root, runTool } from './run.js';

const ENTRIES = [
  'index',
  'io/index',
  'io/arrow/worker',
  'io/parquet/worker',
  'io/xlsx/worker',
  'report/index',
  'bullmq/index',
];

/** Inlined, since resolving and loading each as a package adds some 10 ms to start-up. */
const BUNDLED_PACKAGES = {
  commander: join(root, 'node_modules/commander/index.js'),
  valibot: join(root, 'node_modules/valibot/dist/index.mjs'),
};

const lib = join(root, 'lib');
const dist = join(root, 'dist');

/** Turns lib/ into dist/: a few JavaScript chunks, so that start-up is short, and the types. */
export function bundle(): void {
  if (isFresh()) return;
  rmSync(dist, { recursive: true, force: true });
  buildSync({
    entryPoints: ENTRIES.map((entry) => join(lib, `${entry}.ts`)),
    outbase: lib,
    outdir: dist,
    bundle: true,
    splitting: true,
    packages: 'external',
    alias: BUNDLED_PACKAGES,
    format: 'esm',
    platform: 'node',
    target: 'node20',
  });
  bundleCommand();
  bundleCharts();
  runTool('typescript', 'bin/tsc', ['--project', 'tsconfig.build.json']);
}

/** One small CommonJS file starts in two thirds of the time of a graph of ES modules. */
function bundleCommand(): void {
  buildSync({
    entryPoints: [join(lib, 'cli/main.ts')],
    outfile: join(dist, 'cli/main.cjs'),
    bundle: true,
    packages: 'external',
    alias: BUNDLED_PACKAGES,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    minify: true,
    lineLimit: 200,
    // lib/ uses import.meta.url only for createRequire, which takes a path too.
    define: { 'import.meta.url': '__filename', BUNDLE_FOLDER: '__dirname' },
  });
}

function isFresh(): boolean {
  const builtTime = statSync(join(dist, 'index.d.ts'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = readdirSync(lib, { recursive: true, encoding: 'utf8' }).map((file) =>
    join(lib, file),
  );
  const inputs = [...sources, lib, join(root, 'package.json'), import.meta.filename];
  return inputs.every((input) => statSync(input).mtimeMs < builtTime);
}
