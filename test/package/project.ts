// A user's project outside the checkout, and the answers that its programs must print.
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect } from 'vitest';
import { npm, root, run } from '../../scripts/run.js';
import { distances } from '../support/metrics.js';
import { createRandom } from '../support/random.js';

const tempRoot = mkdtempSync(join(tmpdir(), 'exemplars-package-'));
afterAll(() => rmSync(tempRoot, { recursive: true, force: true }));

export const createDirectory = () => mkdtempSync(join(tempRoot, 'project-'));

// Mixtures of three corners in 40 dimensions, so three archetypes explain everything.
const next = createRandom(7).uniform;
const corners = [0, 1, 2].map(() => Array.from({ length: 40 }, () => 10 * next()));
const mixtures = Array.from({ length: 500 }, () => {
  const [a, b] = [next(), next()].sort((x, y) => x - y);
  return corners[0].map((x, j) => a * x + (b - a) * corners[1][j] + (1 - b) * corners[2][j]);
});
const rows = [...corners, ...mixtures].map((row) => row.map(Math.fround));

function findBruteForceMedoid(metric) {
  const totals = rows.map((a) => rows.reduce((sum, b) => sum + distances[metric](a, b), 0));
  return totals.indexOf(Math.min(...totals));
}

export const expectedAnswers = {
  medoids: Object.fromEntries(
    ['euclidean', 'manhattan', 'cosine', 'chebyshev'].map((metric) => [
      metric,
      Array(3).fill(findBruteForceMedoid(metric)),
    ]),
  ),
  node: 'c',
  clusterMedoids: [findBruteForceMedoid('euclidean')],
  explainedVariance: expect.closeTo(1, 4),
  hasCoreset: true,
  errorCode: 'ERR_NOT_FINITE',
};

// Nothing that npm or the test run has set may help the installed package.
const inherited = Object.entries(process.env).filter(
  ([name]) =>
    !/^(npm_(?!config_(registry|cafile))|EXEMPLARS_(BINARIES|VARIANT)|NODE_(PATH|OPTIONS))/.test(
      name,
    ),
);
export const userEnvironment = {
  ...Object.fromEntries(inherited),
  PATH: process.env.PATH.split(':')
    .filter((directory) => !directory.startsWith(root))
    .join(':'),
};

/** A PATH with nothing but Node, npm and a shell. */
const minimalPath = join(tempRoot, 'bin');
mkdirSync(minimalPath);
for (const program of ['node', 'npm', 'sh']) {
  const path = run('sh', ['-c', `command -v ${program}`], { stdio: 'pipe' }).trim();
  symlinkSync(program === 'node' ? process.execPath : path, join(minimalPath, program));
}
export const withoutCompiler = { ...userEnvironment, PATH: minimalPath };

export class Project {
  directory = createDirectory();

  constructor(private env = withoutCompiler) {
    cpSync(join(import.meta.dirname, 'consumer'), this.directory, { recursive: true });
    writeFileSync(this.path('package.json'), '{ "private": true }');
    const header = corners[0].map((_, j) => `x${j}`);
    writeFileSync(this.path('points.csv'), [header, ...rows].join('\n'));
  }

  path(...parts) {
    return join(this.directory, ...parts);
  }

  run(program, args, env = {}) {
    return run(program, args, { cwd: this.directory, env: { ...this.env, ...env }, stdio: 'pipe' });
  }

  json(program, args, env = {}) {
    return JSON.parse(this.run(program, args, env));
  }

  expectCommandsToWork() {
    const cli = (...args) => this.json('node_modules/.bin/exemplars', [...args, '--json']);
    expect(cli('medoid', 'points.csv').index).toBe(expectedAnswers.medoids.euclidean[0]);
    expect(cli('archetypes', 'points.csv', '-k', '3').explainedVariance).toBeCloseTo(1, 4);
  }
}

/** The tarball named by EXEMPLARS_TARBALL, or else a new one from `npm pack`. */
export function getTarball() {
  if (process.env.EXEMPLARS_TARBALL) return resolve(process.env.EXEMPLARS_TARBALL);
  const output = npm(['pack', '--pack-destination', tempRoot], {
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  });
  return join(tempRoot, output.trim().split('\n').at(-1));
}
