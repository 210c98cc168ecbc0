import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const root = join(import.meta.dirname, '..');

const { version } = createRequire(import.meta.url)('../package.json');
/** The file that `npm run release` writes. */
export const releaseTarball = join(root, `exemplars-${version}.tgz`);

/** Runs a program from the project's root and returns what it piped; throws if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  const result = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (result.error) throw new Error(`Could not run ${program}: ${result.error.message}`);
  if (result.status !== 0) {
    const output = `${result.stdout ?? ''}${result.stderr ?? ''}`;
    throw new Error(`${program} ${args.join(' ')}: ${result.signal ?? result.status}\n${output}`);
  }
  return result.stdout?.toString() ?? '';
}

/** Runs a Node script of an installed package, without the shell shims that differ on Windows. */
export function runTool(
  name: string,
  script: string,
  args: string[],
  options?: SpawnSyncOptions,
): string {
  const directory = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  return run(process.execPath, [join(directory, script), ...args], options);
}

/** Runs npm, which on Windows is a batch file and so needs a shell. */
export function npm(args: string[], options: SpawnSyncOptions = {}): string {
  return run('npm', args, { shell: process.platform === 'win32', ...options });
}
