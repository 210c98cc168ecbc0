import { tableFromJSON } from 'apache-arrow';
import { describe, expect, it } from 'vitest';
import { KMedoidsModel, kMedoids, medoid, selectExemplars } from '../../../lib/index.js';
import { readContents } from '../../io/support.js';

const gower = { metric: 'gower' };
const people = [
  { age: 20, plan: 'free', isActive: true },
  { age: 30, plan: 'free', isActive: true },
  { age: 40, plan: 'free', isActive: null },
  { age: 60, plan: 'team', isActive: false },
  { age: null, plan: 'team', isActive: false },
];
const csv = `age,plan,isActive\n${people.map((person) => Object.values(person).join(',')).join('\n')}`;
// Row 1 is at 0.25 / 3, 0.25 / 2, 2.75 / 3 and 1 from the others.
const expected = { index: 1, energy: expect.closeTo(2.125 / 5, 12) };

describe('forms of a table', () => {
  it.each([
    ['records', () => people],
    [
      'records that omit cells',
      () => people.map((row) => JSON.parse(JSON.stringify(row, (_, cell) => cell ?? undefined))),
    ],
    ['arrays', () => people.map(Object.values)],
    ['dates', () => people.map((row) => ({ ...row, age: row.age && new Date(row.age * 1e9) }))],
    [
      'bigints',
      () => people.map((row) => ({ ...row, age: row.age ? BigInt(row.age) : Number.NaN })),
    ],
    ['an Arrow table', () => tableFromJSON(people)],
    ['a file', () => readContents(csv, gower)],
  ])('reads %s', async (_name, createInput) => {
    expect(await medoid(await createInput(), gower)).toMatchObject(expected);
  });

  it('takes a field that the first record lacks, and leaves out that of weights', async () => {
    const records = [{ count: 0 }, ...people.map((row) => ({ ...row, count: 1 }))];
    const result = await medoid(records, { ...gower, weights: 'count' });
    expect(result).toMatchObject({ ...expected, index: 2 });
  });

  it('leaves out the fields of capacities and demands', async () => {
    const records = people.map((row, index) => ({ ...row, capacity: 20 + index, demand: index }));
    const options = { ...gower, k: 1, capacities: 'capacity', demands: 'demand' };
    const model = await kMedoids(records, options);
    expect(model.metricParameters.columns).toEqual(['age', 'plan', 'isActive']);
  });

  it('reads NaN in a tensor and null in a vector field as missing', async () => {
    const rows = [
      [0, 0],
      [1, null],
      [1, 2],
      [5, 5],
    ];
    const options = { metric: 'manhattan', allowMissing: true };
    const answer = { index: 2, energy: 2.5 };
    const data = Float32Array.from(rows.flat(), (cell) => cell ?? Number.NaN);
    expect(await medoid({ data, shape: [4, 2] }, options)).toMatchObject(answer);
    const records = rows.map((vector) => ({ vector }));
    expect(await medoid(records, { ...options, columns: ['vector'] })).toMatchObject(answer);
    const model = await kMedoids(records, { ...options, columns: ['vector'], k: 1 });
    expect([...(await model.predict(records)).distances]).toEqual([3, 0, 0, 7]);
  });
});

describe('nearly empty rows', () => {
  const rows = [
    [1, 'a', 'x'],
    [2, 'b', 'x'],
    [3, 'c', 'x'],
    [null, null, 'x'],
  ];

  it('win only if they are made candidates', async () => {
    expect((await medoid(rows, gower)).index).toBe(1);
    expect((await kMedoids(rows, { ...gower, k: 1 })).medoids).toEqual([1]);
    expect((await selectExemplars(rows, { ...gower, k: 1 })).indices).toEqual([1]);
    expect((await medoid(rows, { ...gower, minCompleteness: 0.3 })).index).toBe(3);
    expect((await medoid(rows, { ...gower, candidates: [0, 3] })).index).toBe(3);
  });

  it('are candidates if k, init or fixed needs them', async () => {
    expect((await kMedoids(rows, { ...gower, k: 4 })).medoids).toEqual([0, 1, 2, 3]);
    expect((await kMedoids(rows, { ...gower, init: [0, 3] })).loss).toBe(0);
    expect((await kMedoids(rows, { ...gower, k: 2, fixed: [3] })).medoids).toContain(3);
  });

  it('lead MMR by their score, and are otherwise picked last', async () => {
    const select = async (scores, lambda) =>
      (await selectExemplars(rows, { ...gower, k: 4, scores, lambda })).indices;
    expect((await select([1, 2, 3, 9]))[0]).toBe(3);
    expect(await select([1, 2, 9, 8])).toEqual([2, 1, 0, 3]);
    expect(await select([1, 2, 9, 8], 1)).toEqual([2, 3, 1, 0]);
  });
});

describe('a model', () => {
  it('holds its medoids as records, and predicts one row, none, or other columns', async () => {
    const model = KMedoidsModel.fromJSON(
      JSON.stringify(await kMedoids(people, { ...gower, k: 2 })),
    );
    expect(model.items).toEqual([people[1], people[3]]);
    const predict = async (...input) => [...(await model.predict(...input)).distances];
    expect(await predict({ plan: 'team', age: 50, other: 1 })).toEqual([0.125]);
    expect(await predict([50, 'team', null])).toEqual([0.125]);
    expect(await predict([{ a: 50, b: 'team' }], { columns: ['a', 'b', 'c'] })).toEqual([0.125]);
    expect(await predict([])).toEqual([]);
    await expect(predict([{ years: 50 }])).rejects.toThrow(/no column "age"/);
    await expect(predict({ age: '50' })).rejects.toThrow(/row 0, column "age" is "50"/);
  });

  it('keeps its cluster numbers and settings in a refit, with the new ranges', async () => {
    const init = await kMedoids(people, { ...gower, k: 2, columnWeights: { age: 2 } });
    const today = people.toReversed().map((row) => ({ ...row, age: row.age && 1.125 * row.age }));
    const model = await kMedoids(today, { init });
    expect([...model.labels]).toEqual([...init.labels].reverse());
    expect(model.metricParameters).toMatchObject({
      ranges: [45, null, null],
      columnWeights: [2, 1, 1],
    });
  });

  it.each([
    [{ ranges: [1, 2] }, /columns/],
    [{ ranges: [40, 1, null] }, /items\[0\]\.plan/],
    [{ columnWeights: [0, 0, 0] }, /columnWeights/],
  ])('is rejected with %j', async (change, message) => {
    const json = (await kMedoids(people, { ...gower, k: 2 })).toJSON();
    Object.assign(json.metricParameters, change);
    expect(() => KMedoidsModel.fromJSON(json)).toThrow(message);
  });
});

it.each([
  [[[1], ['a']], gower, 'ERR_AMBIGUOUS', /row 1, column 0 is "a".*categorical: \[0\]/],
  [[{ a: [1] }], gower, 'ERR_INVALID_INPUT', /row 0, column "a" is an array/],
  [[[1], [Infinity]], gower, 'ERR_NOT_FINITE', /row 1, column 0/],
  [[[1, 2], [1]], gower, 'ERR_SHAPE', /row 1/],
  [[{ a: 1 }, null], gower, 'ERR_SHAPE', /row 1 is null/],
  [[], gower, 'ERR_EMPTY', /empty/],
  [[{}], gower, 'ERR_EMPTY', /no columns/],
  [people, { ...gower, columns: ['agee'] }, 'ERR_UNKNOWN_COLUMN', /"agee".*"age"/],
  [people, { ...gower, categorical: ['pan'] }, 'ERR_UNKNOWN_COLUMN', /categorical.*"plan"/],
  [people, { ...gower, columnWeights: [1, 2] }, 'ERR_SHAPE', /expected 3/],
  [people, { ...gower, columnWeights: { age: -1 } }, 'ERR_INVALID_OPTION', /columnWeights/],
  [people, { ...gower, columnWeights: [0, 0, 0] }, 'ERR_INVALID_OPTION', /every column/],
  [people, { ...gower, standardize: true }, 'ERR_INVALID_OPTION', /standardize/],
  [people, { ...gower, method: 'trimed' }, 'ERR_INVALID_OPTION', /triangle/],
  [[[1, 'a']], { allowMissing: true }, 'ERR_NOT_A_NUMBER', /row 0, column 1/],
  [[[1, null]], { allowMissing: true, method: 'trimed' }, 'ERR_INVALID_OPTION', /triangle/],
  [[[1, 2]], { allowMissing: true, metric: 'cosine' }, 'ERR_INVALID_OPTION', /allowMissing/],
  [[[1, 2]], { columnWeights: [1, 2] }, 'ERR_INVALID_OPTION', /columnWeights/],
])('rejects %j with %j', async (input, options, code, message) => {
  await expect(medoid(input, options)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

it.each([
  [false, /fitted without allowMissing/],
  [true, /fitted with allowMissing/],
])('rejects a refit that changes allowMissing from %s', async (allowMissing, message) => {
  const init = await kMedoids([0, 1, 5], { k: 1, allowMissing });
  await expect(kMedoids([0, 1, 5], { init, allowMissing: !allowMissing })).rejects.toThrow(message);
});

it('rejects a table that was read without its text', async () => {
  const table = await readContents('a,b\n1,x\n2,y\n');
  await expect(medoid(table, gower)).rejects.toThrow(/text column "b"/);
});

describe('the default candidates', () => {
  it('are the same for every k of a range, which ends at their number', async () => {
    const rows = [[0, 0, 0], [10, 10, 10], [9, 0, 9], [0, 9, 1], ...Array(3).fill([5, null, null])];
    const { medoids, scores, kReason } = await kMedoids(rows, { ...gower, k: { min: 2, max: 5 } });
    expect(medoids.filter((row) => row >= 4)).toEqual([]);
    expect(scores.map(({ k }) => k)).toEqual([2, 3, 4]);
    expect(scores[0].loss).toBeCloseTo((await kMedoids(rows, { ...gower, k: 2 })).loss, 12);
    expect(kReason).toContain('No more than 4 rows are complete enough');
  });

  it('are named as a possible cause of an infeasible problem', async () => {
    const rows = [{ a: 1, b: 1 }, { a: 2, b: 2 }, { a: 3, b: 3 }, { a: 4 }];
    const options = { ...gower, k: 1, capacities: [1, 1, 1, 9] };
    await expect(kMedoids(rows, options)).rejects.toThrow(/minCompleteness/);
    expect((await kMedoids(rows, { ...options, minCompleteness: 0 })).medoids).toEqual([3]);
  });
});
