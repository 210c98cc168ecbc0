// Type-checks and runs every ```ts block of the docs, and runs every program in examples/.
// A block marked ```ts fragment is left alone. Programs find a Redis server at REDIS_URL.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { root, run, runTool } from '../../scripts/run.js';
import { installTransformers, TRANSFORMERS } from '../../scripts/transformers.js';
import { startRedis } from '../support/redis.js';
import { createDirectory, userEnvironment } from './project.js';

const TIMEOUT_MS = 120_000;

const listFiles = (directory, options) =>
  readdirSync(join(root, directory), options).map((file) => `${directory}/${file}`);
const readText = (file) => readFileSync(join(root, file), 'utf8');

const pages = ['README.md', ...listFiles('docs', { recursive: true })].filter((file) =>
  file.endsWith('.md'),
);
const blocks = pages.flatMap((page) =>
  [...readText(page).matchAll(/^ *```(?:ts|typescript)\n(.*?)^ *```$/gms)].map((match) => ({
    location: `${page}:${match.input.slice(0, match.index).split('\n').length}`,
    code: match[1],
  })),
);
const examples = listFiles('examples', {}).filter((file) => file.endsWith('.ts'));

// A project that has this package's dist/ and all of its development dependencies.
const cwd = createDirectory();
const toFileName = (location) => `${location.replace(/\W/g, '-')}.ts`;
let redis: Awaited<ReturnType<typeof startRedis>>;

beforeAll(async () => {
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules', 'exemplars'));
  for (const name of listFiles('node_modules', {})) symlinkSync(join(root, name), join(cwd, name));
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  for (const { location, code } of blocks) writeFileSync(join(cwd, toFileName(location)), code);
  redis = await startRedis();
});
afterAll(() => redis?.stop());

function runProgram(file) {
  const env = { ...userEnvironment, REDIS_URL: redis.url };
  run(process.execPath, ['--import', 'tsx', file], {
    cwd,
    env,
    stdio: 'pipe',
    timeout: TIMEOUT_MS,
  });
}

function typeCheck(files) {
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node';
  runTool('typescript', 'bin/tsc', [...flags.split(' '), ...files], { cwd, stdio: 'pipe' });
}

it.each(blocks)('runs $location', ({ location }) => runProgram(toFileName(location)));

describe('examples', () => {
  beforeAll(() => {
    mkdirSync(join(cwd, 'node_modules', dirname(TRANSFORMERS)));
    symlinkSync(installTransformers(), join(cwd, 'node_modules', TRANSFORMERS));
    for (const file of examples) writeFileSync(join(cwd, toFileName(file)), readText(file));
  });

  it.each(examples)('runs %s', (file) => runProgram(toFileName(file)));

  it('have the right types', () => typeCheck(examples.map(toFileName)));
});

it('type-checks every block against the published types', () => {
  expect(blocks).not.toEqual([]);
  typeCheck(blocks.map(({ location }) => toFileName(location)));
});

it.each(pages)('finds every file that %s links to', (page) => {
  const prose = readText(page).replace(/```.*?```|`[^`\n]*`/gs, '');
  const links = [...prose.matchAll(/\]\((?!\w+:)([^)#\s]+)/g)].map(([, link]) => link);
  expect(links.filter((link) => !existsSync(join(root, dirname(page), link)))).toEqual([]);
});
