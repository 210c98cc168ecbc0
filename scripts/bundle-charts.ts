import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { root } from './run.js';

const WORLD_PACKAGE = 'node_modules/world-atlas';

/** Writes the script that every report holds: lib/report/charts and the parts of Plot that it uses. */
export function bundleCharts(): void {
  const outfile = join(root, 'dist/report/charts.js');
  const { metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: ['lib/report/charts/main.ts'],
    outfile,
    bundle: true,
    minify: true,
    metafile: true,
    target: 'es2022',
  });
  const packages = Object.entries(Object.values(metafile.outputs)[0].inputs)
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const notices = [...new Set([...packages, WORLD_PACKAGE])].sort().map(readNotice).join('\n\n');
  // Browsers read CRLF as LF, and would then find that the script's hash is wrong.
  writeFileSync(outfile, `/*\n${notices.replaceAll('\r', '')}\n*/\n${readFileSync(outfile)}`);
  writeWorld();
}

/** Natural Earth's countries at 1:50 million, without their names, which a search would find. */
function writeWorld(): void {
  const topology = readFileSync(join(root, WORLD_PACKAGE, 'countries-50m.json'), 'utf8');
  const omitNames = (key: string, value: unknown) => (key === 'properties' ? undefined : value);
  writeFileSync(
    join(root, 'dist/report/world.json'),
    JSON.stringify(JSON.parse(topology), omitNames),
  );
}

/** A page is a copy of these packages, so it carries their licences. */
function readNotice(directory: string): string {
  const file = readdirSync(join(root, directory)).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${directory} has no licence file`);
  const name = directory.split('node_modules/').at(-1);
  return `${name}\n\n${readFileSync(join(root, directory, file), 'utf8').trim()}`;
}
