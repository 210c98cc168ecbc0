// `npm run tidy [-- PATH...]`: runs clang-tidy on all C++ in native/, or on the files under the
// paths. Headers are checked through the files that include them.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { configure, developmentBuild } from './compile.js';
import { root, run } from './run.js';

/** Older versions also match inside system headers, which for Eigen is very slow. */
const VERSION = '23.1.4';
/** The remaining flags, such as the precompiled header, are specific to the compiler. */
const PORTABLE_FLAGS = /(?<= )(?:-isystem |-I|-D|-std=)(?:"[^"]*"|\S+)/g;

function installClangTidy(): string {
  const prefix = join(root, '.cache', `clang-tidy-${VERSION}`);
  const program = join(prefix, 'clang_tidy/data/bin/clang-tidy');
  if (!existsSync(program)) {
    run('python3', ['-m', 'pip', 'install', '-q', '--target', prefix, `clang-tidy==${VERSION}`]);
  }
  return program;
}

/** The include directories and macros of all targets together. */
function listFlags(): string[] {
  const entries: { command: string }[] = JSON.parse(
    readFileSync(join(configure(developmentBuild), 'compile_commands.json'), 'utf8'),
  );
  const flags = new Set(entries.flatMap(({ command }) => command.match(PORTABLE_FLAGS) ?? []));
  return [...flags].map((flag) => flag.replace('-isystem ', '-isystem').replaceAll('"', ''));
}

/** Groups the source files under `paths` by directory. */
function listBatches(paths: string[]): string[][] {
  const batches = new Map<string, string[]>();
  for (const name of readdirSync(join(root, 'native'), { recursive: true, encoding: 'utf8' })) {
    const file = join(root, 'native', name);
    if (!name.endsWith('.cpp') || name.startsWith('vendor/')) continue;
    if (!paths.some((path) => file.startsWith(resolve(root, path)))) continue;
    // The CPU probe is an addon of its own.
    const key = name === 'binding/cpu.cpp' ? name : dirname(name);
    batches.set(key, [...(batches.get(key) ?? []), file]);
  }
  if (batches.size === 0) throw new Error(`No C++ source file in ${paths.join(', ')}`);
  return [...batches.values()];
}

const flags = listFlags();
const program = installClangTidy();
// The wheel has no omp.h, so it comes from the compiler.
const compilerHeaders = run('c++', ['-print-file-name=include'], { stdio: 'pipe' }).trim();

/** Checks the files as one translation unit, so that Eigen is parsed once for all of them. */
async function checkBatch(files: string[]): Promise<void> {
  const includes = files.slice(1).flatMap((file) => ['-include', file]);
  const args = ['--quiet', files[0], '--', ...flags, ...includes, '-idirafter', compilerHeaders];
  try {
    await promisify(execFile)(program, args);
    console.log(`${relative(root, dirname(files[0]))}: ${files.length} passed`);
  } catch (error) {
    const { stdout, message } = error as { stdout?: string; message: string };
    console.error(stdout || message);
    process.exitCode = 1;
  }
}

const queue = listBatches(process.argv.length > 2 ? process.argv.slice(2) : ['native']).values();
const jobCount = Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? availableParallelism());
await Promise.all(
  Array.from({ length: jobCount }, async () => {
    for (const batch of queue) await checkBatch(batch);
  }),
);
