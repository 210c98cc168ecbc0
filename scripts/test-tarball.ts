// `npm run test:tarball -- HOST [vitest's arguments]`: runs the test suite on the binaries and
// bundles of the release tarball, in one of the runtimes of hosts.ts.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { HOSTS, runInHost } from './hosts.js';
import { npm, releaseTarball, root } from './run.js';

/** What the tests import or read, besides the package. */
const SOURCES = [
  'lib',
  'test',
  'bench',
  'native',
  'scripts',
  'docs',
  'vitest.config.ts',
  'tsconfig.json',
];

const [name = 'native', ...vitestArgs] = process.argv.slice(2);
const host = HOSTS[name]();
const cwd = join(root, 'build', `suite-${name}`);
const installFlags = ['--ignore-scripts', '--prefer-offline', '--loglevel=error'];

function replace(path: string, sourceDirectory: string): void {
  rmSync(join(cwd, path), { recursive: true, force: true });
  cpSync(join(sourceDirectory, path), join(cwd, path), { recursive: true });
}

for (const path of [...SOURCES, 'package.json', 'package-lock.json']) replace(path, root);
npm(['install', ...installFlags, ...(host.npmFlags ?? [])], { cwd });
if (name === 'musl') {
  // vitest's bundler picks its binary by this system's /usr/bin/ldd, which is glibc's.
  const bindings = join(cwd, 'node_modules/@rolldown/binding-linux-x64');
  cpSync(`${bindings}-musl`, `${bindings}-gnu`, { recursive: true });
}

const project = join(cwd, 'project');
rmSync(project, { recursive: true, force: true });
npm(['install', ...installFlags, '--prefix', project, releaseTarball]);
for (const path of ['dist', 'prebuilds']) replace(path, join(project, 'node_modules/exemplars'));

const env = { ...process.env, EXEMPLARS_TEST_HOST: name, NO_COLOR: '1' };
const args = ['node_modules/vitest/vitest.mjs', 'run', ...vitestArgs];
const { isSuccess, text } = runInHost(host, args, cwd, env);
console.log(text);
process.exitCode = isSuccess ? 0 : 1;
