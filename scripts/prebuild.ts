// Fills prebuilds/ with one stripped addon for each instruction set of a platform.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { getPlatformName, VARIANTS } from '../lib/native/loader.js';
import { type Build, developmentBuild } from './compile.js';
import { root, runTool } from './run.js';

export interface Target {
  platform: string;
  arch: string;
  build: Build;
}

/** This machine's own compiler. It shares the development build's objects. */
export const hostTarget: Target = {
  platform: getPlatformName(),
  arch: process.arch,
  build: developmentBuild,
};

export function getPrebuildDirectory({ platform, arch }: Target): string {
  return join(root, 'prebuilds', `${platform}-${arch}`);
}

export function prebuild(target: Target): void {
  const { platform, arch, build } = target;
  const variants = arch === 'x64' ? VARIANTS : ['baseline'];
  const gypDirectory = join(import.meta.dirname, 'prebuildify');
  rmSync(getPrebuildDirectory(target), { recursive: true, force: true });
  // prebuildify takes one addon from each run of node-gyp.
  for (const name of ['cpu', ...variants.map((variant) => `exemplars-${variant}`)]) {
    const flags = { name, platform, arch, cwd: gypDirectory, out: root };
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    // A release's toolchains strip as they link.
    if (target === hostTarget) args.push('--strip');
    runTool('prebuildify', 'bin.js', ['--napi', ...args], {
      env: {
        ...process.env,
        EXEMPLARS_GYP_JOB: JSON.stringify({ build, name }),
        // Its empty common.gypi keeps node-gyp from downloading headers that we do not use. On
        // Windows, only Node's own common.gypi selects the x64 platform.
        ...(process.platform !== 'win32' && { npm_config_nodedir: gypDirectory }),
        npm_config_loglevel: 'error',
      },
    });
  }
}
