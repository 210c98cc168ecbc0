// Runs users' programs on the tarball that `npm run release` left in the checkout, in each runtime.
import { beforeAll, describe, expect, it } from 'vitest';
import { HOSTS, runInHost } from '../../scripts/hosts.js';
import { releaseTarball } from '../../scripts/run.js';
import { expectedAnswers, Project, withoutCompiler } from './project.js';

const project = new Project();
let linuxFits: { medoids: number[]; losses: number[] };

function runJson(host, args, env = {}) {
  const { isSuccess, text } = runInHost(host, args, project.directory, {
    ...withoutCompiler,
    ...env,
  });
  expect(isSuccess, text).toBe(true);
  // qemu warns of the CPU features that it leaves out.
  return JSON.parse(text.replace(/^qemu.*warning.*$/gm, ''));
}

function expectLinuxFits({ medoids, losses }) {
  expect(medoids).toEqual(linuxFits.medoids);
  expect(losses.map((loss, index) => Math.abs(loss / linuxFits.losses[index] - 1) < 0.01)).toEqual(
    linuxFits.losses.map(() => true),
  );
}

beforeAll(() => {
  project.run('npm', ['install', '--ignore-scripts', releaseTarball]);
  linuxFits = runJson(HOSTS.native(), ['fits.mjs']);
});

describe.each(Object.keys(HOSTS))('%s', (name) => {
  it.each(['import.mjs', 'require.cjs', 'worker.mjs'])('runs every job from %s', (program) => {
    expect(runJson(HOSTS[name](), [program])).toEqual(expectedAnswers);
  });

  it("finds Linux's medoids, and its losses within 1%", () => {
    expectLinuxFits(runJson(HOSTS[name](), ['fits.mjs']));
  });

  it('survives a buffer that is detached during a call', () => {
    expect(runJson(HOSTS[name](), ['detach.mjs'])).toEqual([true]);
  });

  it('runs the command line', () => {
    const args = ['node_modules/exemplars/dist/cli/main.cjs', 'medoid', 'points.csv', '--json'];
    expect(runJson(HOSTS[name](), args).index).toBe(expectedAnswers.medoids.euclidean[0]);
  });
});

it.each(['wine', 'musl'])("finds Linux's fits with the baseline build on %s", (name) => {
  expectLinuxFits(runJson(HOSTS[name](), ['fits.mjs'], { EXEMPLARS_VARIANT: 'baseline' }));
});

const hideProc = ['sh', '-c', 'mount -t tmpfs none /proc && exec "$@"', 'sh'];
const setDarwin = `data:text/javascript,Object.defineProperty(process,'platform',{value:'darwin'})`;

// Not both at once: macOS's measure of memory needs the resident size, which Linux reads in /proc.
it.each([
  ['no /proc', ['unshare', '--map-root-user', '--mount', ...hideProc, process.execPath]],
  ['its measure of free memory', [process.execPath, '--import', setDarwin]],
])('runs a path of macOS on Linux: %s', (_, command) => {
  const host = {
    command,
    env: {
      PATH: process.env.PATH,
      EXEMPLARS_BINARIES: project.path('node_modules/exemplars/prebuilds/linux-x64'),
      // Without /proc the loader cannot expand $ORIGIN.
      LD_LIBRARY_PATH: project.path('node_modules/exemplars/prebuilds/linux-x64'),
      EXEMPLARS_DISABLE_PINNING: '1',
    },
  };
  expectLinuxFits(runJson(host, ['fits.mjs']));
  expect(runJson(host, ['detach.mjs'])).toEqual([true]);
});
