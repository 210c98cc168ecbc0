import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { Graph, KMedoidsModel, kMedoids } from '../../../lib/index.js';
import { matchError } from '../../io/support.js';

const fitItems = (items) => kMedoids(items, { k: items.length, distance: () => 1 });
const reload = (model, options?) => KMedoidsModel.fromJSON(JSON.stringify(model), options);

const taggedItems = [
  new Set(['a', 1, new Set([2n])]),
  new Map<unknown, unknown>([[{ key: 1 }, new Date(86_400_000)]]),
  Float32Array.of(0.1, Number.NaN, -Infinity),
  BigUint64Array.of(2n ** 64n - 1n),
  Uint8Array.of(1, 2, 3).subarray(1),
  Buffer.from('bytes'),
  -(10n ** 30n),
  undefined,
  Number.NaN,
  { nested: [{ missing: undefined, limit: Infinity }] },
  { $type: 'Set', value: [1n] },
];

test.each(taggedItems.map((item) => [item]))('stores the item %o whole', async (item) => {
  const model = await fitItems(['plain', item]);
  expect(model.toJSON().version).toBe(2);
  expect(reload(model).items).toStrictEqual(['plain', item]);
});

test('opens the items of a stored model of version 2', () => {
  const stored = readFileSync(new URL('fixtures/items-v2.json', import.meta.url), 'utf8');
  expect(KMedoidsModel.fromJSON(stored).items).toStrictEqual(taggedItems);
});

test('a reloaded model of Sets predicts as the fitted one', async () => {
  const sets = ['abc', 'abd', 'ab', 'xyz', 'xy', 'xyw'].map((text) => new Set(text));
  const distance = (a, b) => 2 * new Set([...a, ...b]).size - a.size - b.size;
  const model = reload(await kMedoids(sets, { k: 2, distance }), { distance });
  expect([...(await model.predict(sets)).labels]).toEqual([0, 0, 0, 1, 1, 1]);
});

test('plain items and node keys keep version 1', async () => {
  const items = [
    'text',
    null,
    { $type: 'Set', value: [true, 1.5] },
    JSON.parse('{"__proto__":1}'),
    Object.assign(Object.create(null), { row: 1 }),
    runInNewContext('({ list: [1] })'),
  ];
  const model = await fitItems(items);
  expect(model.toJSON()).toMatchObject({ version: 1, items });
  expect(JSON.stringify(reload(model).items)).toBe(JSON.stringify(items));

  const nodes = await kMedoids(Graph.fromEdges([[1, '1']]), { k: 2 });
  expect(nodes.toJSON().version).toBe(1);
  expect(reload(nodes).nodes).toStrictEqual([1, '1']);
});

class Town {}
class Tags extends Set {}
const circular = { self: [] as unknown[] };
circular.self.push(circular, circular);

test.each([
  [new Town(), /items\[1\] is of type Town/],
  [{ tags: [new Tags()] }, /items\[1\]\.tags\[0\] is of type Tags/],
  [Object.create({ inherited: 1 }), /items\[1\] is of type anonymous/],
  [{ toJSON: () => 1 }, /items\[1\]\.toJSON is of type function/],
  [new Set([Symbol('a')]), /items\[1\]\[0\] is of type symbol/],
  [Object.assign([1], { unit: 'm' }), /items\[1\] has named properties/],
  [circular, /items\[1\]\.self.* is circular/],
])('toJSON rejects an item that it cannot restore: %#', async (item, message) => {
  const model = await fitItems(['plain', item]);
  expect(() => model.toJSON()).toThrow(
    expect.objectContaining(matchError('ERR_INVALID_INPUT', message)),
  );
});

test.each([
  { $type: 'Function', value: [] },
  { $type: 'constructor', value: [] },
  { $type: 'Set', value: 'abc' },
  { $type: 'bigint', value: ['1.5'] },
])('fromJSON rejects the encoded item %j', async (item) => {
  const stored = { ...(await fitItems([1n])).toJSON(), encodedItems: [item] };
  expect(() => KMedoidsModel.fromJSON(stored)).toThrow(
    expect.objectContaining(matchError('ERR_INVALID_MODEL', /encodedItems\[0\]/)),
  );
});
