// `npm run release [-- TARGET...]`, on Linux x64: the tarball to publish, with prebuilds for every
// platform. Naming targets builds only those, and keeps the other prebuilds as they are.
import { openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { bundle } from './bundle.js';
import { writeLicenses } from './licenses.js';
import { getPrebuildDirectory, prebuild } from './prebuild.js';
import { npm, releaseTarball, root, run } from './run.js';
import { createTarget, runPatchelf, TARGET_NAMES } from './targets.js';

const names = process.argv.slice(2);
if (names.length === 0) rmSync(join(root, 'prebuilds'), { recursive: true, force: true });

for (const name of names.length > 0 ? names : TARGET_NAMES) {
  const target = createTarget(name);
  prebuild(target);
  if (target.platform !== 'linux') continue;
  const directory = getPrebuildDirectory(target);
  run('llvm-strip', [join(directory, 'libgomp.so.1')]);
  // conda-forge's compilers add their own directory to the run path, which must not reach users.
  runPatchelf(['--set-rpath', '$ORIGIN', ...readdirSync(directory)], directory);
}
bundle();
writeLicenses();
npm(['pack', '--ignore-scripts', '--loglevel=warn']);
// Still gzip, but 3% smaller than zlib's.
const input = gunzipSync(readFileSync(releaseTarball));
const output = openSync(releaseTarball, 'w');
run('libdeflate-gzip', ['-12', '-c'], { input, stdio: ['pipe', output, 'inherit'] });
