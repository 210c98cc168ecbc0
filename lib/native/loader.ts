import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ExemplarsError } from '../errors.js';
import type { MessageListener, NativeBinding, RecordParts } from './binding.js';

/** The instruction sets that the addon is built for, fastest first. */
export const VARIANTS = ['x86-64-v4', 'x86-64-v3', 'baseline'];

export interface MetricTraits {
  hasTriangleInequality: boolean;
  /** Whether `medoid` can search rows that are not in memory. */
  supportsStreaming: boolean;
  /** How rows are transformed before they are measured. */
  mapping: 'identity' | 'scale' | 'normalize' | 'sphere';
}

/** The exports of native/binding/addon.cpp. */
interface Addon {
  connect(
    threadCount: number,
    listener: MessageListener,
    createRecord: (...parts: RecordParts) => object,
  ): NativeBinding;
  /** Page faults on a large new matrix otherwise take as long as filling it. Linux only. */
  requestHugePages(buffer: ArrayBuffer): void;
  metrics: Record<string, MetricTraits>;
}

/** The exports of native/binding/cpu.cpp. */
interface CpuAddon {
  bestVariant: string;
  /** Linux only. Restores the thread's CPU affinity, which libgomp may change as it loads. */
  preserveAffinity?(callback: () => unknown): unknown;
}

const require = createRequire(import.meta.url);
let addon: Addon | undefined;

export function loadAddon(): Addon {
  addon ??= loadBestAddon() as Addon;
  return addon;
}

/** Loading takes some 5 ms, which is better spent on import than in a server's first request. */
export function preloadAddon(): void {
  try {
    loadAddon();
  } catch {
    // The first call tries again, and rejects with the reason.
  }
}

/** Node's name for this operating system, but `linuxmusl` where glibc's binaries cannot run. */
export function getPlatformName(): string {
  const maps = '/proc/self/maps';
  // Alpine names musl's library ld-musl-*.so.1, and others libc.so. glibc's has a version suffix.
  const isMusl = existsSync(maps) && /\/(ld-musl-|libc\.so$)/m.test(readFileSync(maps, 'latin1'));
  return isMusl ? 'linuxmusl' : process.platform;
}

function loadBestAddon(): unknown {
  const root = getPackageRoot();
  const platform = `${getPlatformName()}-${process.arch}`;
  // A build from source takes precedence over a prebuild.
  const directories = process.env.EXEMPLARS_BINARIES
    ? [process.env.EXEMPLARS_BINARIES]
    : [join(root, 'build', 'Release'), join(root, 'prebuilds', platform)];
  const causes: string[] = [];
  for (const directory of directories.filter((path) => existsSync(join(path, 'cpu.node')))) {
    try {
      const cpu: CpuAddon = require(join(directory, 'cpu.node'));
      const loadBuild = (): unknown => require(findBestBuild(directory, cpu.bestVariant));
      return cpu.preserveAffinity ? cpu.preserveAffinity(loadBuild) : loadBuild();
    } catch (error) {
      causes.push((error as Error).message);
    }
  }
  throw new ExemplarsError(
    'ERR_NO_BINARY',
    `exemplars has no binary that runs on ${platform}. ${causes.map((cause) => `${cause}. `).join('')}` +
      'With CMake and a C++20 compiler installed, this command builds one:\n' +
      `  npx --yes cmake-js@8 compile --directory "${root}"`,
  );
}

/** Defined only in the command's bundle, which knows its location and saves the 3 ms of a look-up. */
declare const BUNDLE_FOLDER: string | undefined;

export function getPackageRoot(): string {
  if (typeof BUNDLE_FOLDER === 'string') return join(BUNDLE_FOLDER, '..', '..');
  try {
    return dirname(require.resolve('exemplars/package.json'));
  } catch (cause) {
    const advice = 'Keep it in node_modules, and mark it as external if you use a bundler';
    const message = `exemplars cannot find its files. ${advice}`;
    throw new ExemplarsError('ERR_NO_BINARY', message, { cause });
  }
}

function findBestBuild(directory: string, bestVariant: string): string {
  const requestedVariant = process.env.EXEMPLARS_VARIANT;
  const file = VARIANTS.slice(VARIANTS.indexOf(bestVariant))
    .filter((variant) => !requestedVariant || variant === requestedVariant)
    .map((variant) => join(directory, `exemplars-${variant}.node`))
    .find((path) => existsSync(path));
  if (file) return file;
  const subject = requestedVariant ? `build for EXEMPLARS_VARIANT=${requestedVariant}` : 'build';
  throw new Error(`${directory} has no ${subject} that this CPU (${bestVariant}) can run`);
}
