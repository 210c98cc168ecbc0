// The platforms of a release, and the toolchains that build them on Linux x64.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from './prebuild.js';
import { root, run } from './run.js';

const GCC_VERSION = '14';
export const GLIBC_VERSION = '2.28';
/** The oldest that Node 22 supports, and that zig's C++ library does. */
export const MACOS_VERSION = '13.0';
const ZIG_VERSION = '0.17.1';

const toolchains = join(root, '.cache', 'toolchains');

/** For each directory of prebuilds/, installs the toolchain and returns CMake's settings. */
const TOOLCHAINS: Record<string, () => Record<string, string>> = {
  'linux-x64': () => useGcc('x64'),
  'linux-arm64': () => useGcc('arm64'),
  'linuxmusl-x64': () => useZig('x86_64-linux-musl'),
  'linuxmusl-arm64': () => useZig('aarch64-linux-musl'),
  'win32-x64': () => useZig('x86_64-windows-gnu'),
  'darwin-x64': () => useZig(`x86_64-macos.${MACOS_VERSION}`),
  'darwin-arm64': () => useZig(`aarch64-macos.${MACOS_VERSION}`),
};

export const TARGET_NAMES = Object.keys(TOOLCHAINS);

export function createTarget(name: string): Target {
  if (!TARGET_NAMES.includes(name)) {
    throw new Error(`No target ${name}; expected one of ${TARGET_NAMES.join(', ')}`);
  }
  const [platform, arch] = name.split('-');
  return { platform, arch, build: { directory: `build/${name}`, settings: TOOLCHAINS[name]() } };
}

/** Calls `install` with a directory in .cache, unless it has succeeded before, and returns that. */
export function ensureInstalled(name: string, install: (directory: string) => void): string {
  const directory = join(toolchains, name);
  const marker = join(directory, '.installed');
  if (!existsSync(marker)) {
    rmSync(directory, { recursive: true, force: true }); // A failed attempt may have left files.
    install(directory);
    writeFileSync(marker, '');
  }
  return directory;
}

export function ensureCondaEnvironment(name: string, args: string[]): string {
  return ensureInstalled(name, (prefix) => {
    run('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', ...args]);
  });
}

export function ensurePythonPackage(name: string, args: string[]): string {
  return ensureInstalled(name, (directory) => {
    const flags = ['-q', '--no-deps', '--only-binary=:all:', '--target', directory];
    run('python3', ['-m', 'pip', 'install', ...flags, ...args]);
  });
}

export function runPatchelf(args: string[], cwd = root): string {
  const prefix = ensureCondaEnvironment('patchelf', ['patchelf']);
  return run(join(prefix, 'bin', 'patchelf'), args, { cwd, stdio: 'pipe' });
}

/** Returns the prefix with the compiler and the runtime libraries for glibc on `arch`. */
export function ensureGcc(arch: string): string {
  const platform = arch === 'x64' ? 'linux-64' : 'linux-aarch64';
  const packages = [`gxx_${platform}=${GCC_VERSION}`, `sysroot_${platform}=${GLIBC_VERSION}`];
  return ensureCondaEnvironment(`gcc-${GCC_VERSION}-${arch}`, packages);
}

function useGcc(arch: string): Record<string, string> {
  return {
    CMAKE_TOOLCHAIN_FILE: join(root, 'cmake/toolchains/conda.cmake'),
    CONDA_PREFIX: ensureGcc(arch),
    CONDA_PROCESSOR: arch === 'x64' ? 'x86_64' : 'aarch64',
  };
}

/** Returns the path of the program. */
export function ensureZig(): string {
  const directory = ensurePythonPackage(`zig-${ZIG_VERSION}`, [`ziglang==${ZIG_VERSION}`]);
  return join(directory, 'ziglang', 'zig');
}

function useZig(target: string): Record<string, string> {
  return {
    CMAKE_TOOLCHAIN_FILE: join(root, 'cmake/toolchains/zig.cmake'),
    ZIG: ensureZig(),
    ZIG_TARGET: target,
  };
}
