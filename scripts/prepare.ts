// npm runs this after installing a clone's dependencies, on an install from a git URL, and when it
// packs. An install from a git URL keeps only the published files, so the addon goes to prebuilds/.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { getPrebuildDirectory, hostTarget } from './prebuild.js';
import { root } from './run.js';

const isPacking = ['pack', 'publish'].includes(process.env.npm_command ?? '');
if (!isPacking) {
  await import('./build.js');
  cpSync(join(root, 'build', 'Release'), getPrebuildDirectory(hostTarget), { recursive: true });
}
