import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../../scripts/run.js';
import { cachePath } from '../cache.js';

export const peersFolder = join(root, 'bench', 'peers');

/** The interpreter of a virtual environment that holds pinned packages; installs them if need be. */
export function installPython(name = 'venv', requirementsFile = 'requirements.txt'): string {
  const python = cachePath(name, 'bin', 'python');
  const stamp = cachePath(name, 'installed.txt');
  const requirements = join(peersFolder, requirementsFile);
  const pins = readFileSync(requirements, 'utf8').trim().split('\n');
  const installed = existsSync(stamp) ? readFileSync(stamp, 'utf8').split('\n') : [];
  if (!pins.every((pin) => installed.includes(pin))) {
    console.error(`Installing ${requirementsFile}, once`);
    if (!existsSync(python)) run('python3', ['-m', 'venv', cachePath(name)]);
    run(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', '--requirement', requirements]);
    writeFileSync(stamp, pins.join('\n'));
  }
  return python;
}

export function peerEnvironment(threads: number): NodeJS.ProcessEnv {
  // These two would stop OpenBLAS from choosing the best kernels for this CPU.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _cache, ...env } = process.env;
  for (const pool of ['OMP', 'OPENBLAS', 'MKL', 'NUMBA', 'RAYON']) {
    env[`${pool}_NUM_THREADS`] = String(threads);
  }
  return env;
}
