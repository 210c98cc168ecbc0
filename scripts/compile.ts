import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { root, run, runTool } from './run.js';

export interface Build {
  /** The binaries are written to `<directory>/Release`. */
  directory: string;
  /** Cache variables of CMakeLists.txt. */
  settings?: Record<string, string>;
}

export const developmentBuild: Build = { directory: 'build' };

/** Generates the build system, unless it exists, and returns its absolute path. */
export function configure({ directory, settings = {} }: Build): string {
  const buildPath = resolve(root, directory);
  if (!existsSync(join(buildPath, 'cmake_install.cmake'))) {
    const definitions = Object.entries(settings).map(([name, value]) => `--CD${name}=${value}`);
    runTool('cmake-js', 'bin/cmake-js', ['configure', '-O', buildPath, ...definitions], {
      stdio: 'pipe',
    });
  }
  return buildPath;
}

/** Builds CMake targets; by default, the addon for this CPU. Returns the output directory. */
export function compile(build: Build, targets: string[] = []): string {
  const buildPath = configure(build);
  // Not `cmake-js compile`, which responds to a compile error with a full rebuild.
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  const targetFlags = targets.flatMap((target) => ['--target', target]);
  run('cmake', ['--build', buildPath, '--config', 'Release', '--parallel', jobs, ...targetFlags]);
  return join(buildPath, 'Release');
}

/** Builds and runs the C++ unit tests; by default, for this CPU's best instruction set. */
export function runUnitTests(build: Build, variant?: string): void {
  const target = variant ? `unit-tests-${variant}` : 'unit-tests';
  run(join(compile(build, [target]), '..', target), []);
}
