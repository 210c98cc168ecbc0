import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { readSources } from './support/sources.js';

/** The entries of lib/. Each may import only those before it. */
const LAYERS = [
  ...['errors.ts', 'matrix.ts', 'schema', 'display.ts', 'async', 'native', 'data', 'algorithms'],
  ...['index.ts', 'io', 'report', 'bullmq', 'cli'],
];

/** Every import between files of lib/, including those of types and dynamic ones. */
const imports = readSources('lib', /\.ts$/).flatMap(({ path, text }) =>
  Array.from(text.matchAll(/(?:from |import\()'(\.[^']*)\.js'/g), ([, specifier]) => [
    path,
    posix.join(posix.dirname(path), `${specifier}.ts`),
  ]),
);

function findCycle(edges) {
  const finished = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (finished.has(node)) return undefined;
    for (const [from, to] of edges) {
      const cycle = from === node && to !== node && visit(to, [...path, node]);
      if (cycle) return cycle;
    }
    finished.add(node);
  };
  return edges.map(([from]) => visit(from, [])).find(Boolean);
}

test('findCycle finds a cycle, and none in a diamond', () => {
  expect(findCycle(['ab', 'bc', 'cd', 'db'])).toEqual(['b', 'c', 'd', 'b']);
  expect(findCycle(['ab', 'ac', 'bd', 'cd'])).toBeUndefined();
});

test('imports point from later layers to earlier ones', () => {
  const getLayer = (path) => LAYERS.indexOf(path.split('/')[1]);
  expect(imports.flat().filter((path) => getLayer(path) < 0)).toEqual([]);
  expect(imports.filter(([from, to]) => getLayer(from) < getLayer(to))).toEqual([]);
});

test('native includes point from later layers to earlier ones, with no cycle', () => {
  const layers = 'core metrics spaces algorithms io distributed runtime binding'.split(' ');
  const includes = readSources('native', /\.(h|cpp)$/)
    .filter(({ path }) => !path.includes('/vendor/'))
    .flatMap(({ path, text }) =>
      Array.from(text.matchAll(/#include "(\w+\/[^"]+)"/g), ([, header]) => [
        path,
        `native/${header}`,
      ]),
    );
  const getLayer = (path) => layers.indexOf(path.split('/')[1]);
  expect(includes.length).toBeGreaterThan(100);
  expect(
    includes.filter(([from, to]) => getLayer(to) < 0 || getLayer(from) < getLayer(to)),
  ).toEqual([]);
  expect(findCycle(includes)).toBeUndefined();
  expect(
    findCycle(includes.map((paths) => paths.map((path) => posix.dirname(path)))),
  ).toBeUndefined();
});

test('no files import each other in a cycle', () => {
  expect(findCycle(imports)).toBeUndefined();
});

test('no sibling directories import each other in a cycle', () => {
  const edges = imports.map((paths) => {
    const [from, to] = paths.map((path) => path.split('/'));
    const depth = from.findIndex((segment, index) => segment !== to[index]) + 1;
    return [from, to].map((segments) => segments.slice(0, depth).join('/'));
  });
  expect(
    findCycle(edges.filter((edge) => edge.every((path) => !path.endsWith('.ts')))),
  ).toBeUndefined();
});
