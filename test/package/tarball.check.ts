import { readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buildSync } from 'esbuild';
import { beforeAll, describe, expect, it } from 'vitest';
import { getPlatformName, VARIANTS } from '../../lib/native/loader.js';
import { npm, run } from '../../scripts/run.js';
import { expectedAnswers, getTarball, Project, userEnvironment } from './project.js';

const install = ['install', '--ignore-scripts', '--prefer-offline'];
const project = new Project();
const prebuilds = project.path(
  `node_modules/exemplars/prebuilds/${getPlatformName()}-${process.arch}`,
);
let file: string;

beforeAll(() => {
  file = getTarball();
  project.run('npm', [...install, file]);
});

describe('the tarball, installed without scripts or a compiler', () => {
  it.each(['import.mjs', 'require.cjs', 'worker.mjs'])('runs every job from %s', (program) => {
    expect(project.json('node', [program])).toEqual(expectedAnswers);
  });

  it('runs both main jobs from the command line', () => {
    project.expectCommandsToWork();
  });

  it.for(VARIANTS)('gives the same answers with the %s build', (variant, { skip }) => {
    const { bestVariant } = createRequire(import.meta.url)(`${prebuilds}/cpu.node`);
    skip(VARIANTS.indexOf(variant) < VARIANTS.indexOf(bestVariant), 'this CPU cannot run it');
    expect(project.json('node', ['import.mjs'], { EXEMPLARS_VARIANT: variant })).toEqual(
      expectedAnswers,
    );
  });

  it('works from an esbuild bundle that marks it external', () => {
    const outfile = project.path('out', 'bundle.cjs');
    const entryPoints = [project.path('require.cjs')];
    buildSync({ entryPoints, outfile, bundle: true, platform: 'node', external: ['exemplars'] });
    expect(project.json('node', [outfile])).toEqual(expectedAnswers);
  });

  it.runIf(process.platform === 'linux')('needs no C++ or OpenMP runtime from the system', () => {
    for (const name of readdirSync(prebuilds).filter((name) => name.startsWith('exemplars-'))) {
      const libraries = run('ldd', [`${prebuilds}/${name}`], { stdio: 'pipe' });
      expect(libraries).toContain(`${prebuilds}/libgomp.so.1`);
      expect(libraries).not.toMatch(/libstdc\+\+|libgcc_s/);
    }
  });
});

describe('the tarball', () => {
  it('works under pnpm', () => {
    const other = new Project(userEnvironment);
    other.run('npm', ['exec', '--yes', 'pnpm@10', '--', 'add', file]);
    expect(other.json('node', ['import.mjs'])).toEqual(expectedAnswers);
    other.expectCommandsToWork();
  });

  it('passes publint', () => {
    npm(['exec', '--', 'publint', 'run', '--strict', file], { stdio: 'pipe' });
  });

  it('passes attw', () => {
    npm(['exec', '--', 'attw', file], { stdio: 'pipe' });
  });

  it('without a prebuild, names the command that builds one', () => {
    const other = new Project(userEnvironment);
    other.run('npm', [...install, file]);
    rmSync(other.path('node_modules/exemplars/prebuilds'), { recursive: true });
    const program = `require('exemplars').medoid([1]).catch(({ code, message }) =>
      console.log(JSON.stringify({ code, message })))`;
    const { code, message } = other.json('node', ['--eval', program]);
    expect(code).toBe('ERR_NO_BINARY');
    other.run('sh', ['-c', message.split('\n').at(-1)]);
    expect(other.json('node', ['import.mjs'])).toEqual(expectedAnswers);
  });
});
