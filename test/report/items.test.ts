// Pages on items that are not numeric rows.
import { describe, expect, it } from 'vitest';
import { groupMedoids, KMedoidsModel, kMedoids, medoid } from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { createCli } from '../cli/support.js';
import { createRandom, createRows } from '../support/random.js';
import {
  cars,
  mean,
  PENGUIN_COLUMNS,
  parseCards,
  parseFigures,
  parseFinder,
  parseTableCells,
  penguins,
} from './support.js';

const { nextInt, normal } = createRandom(12);
const names = cars.slice(0, 60).map(({ Name }) => Name);
const series = Array.from({ length: 40 }, (_, row) =>
  Array.from(
    { length: 20 + nextInt(9) },
    (_, step) => Math.sin(step / (1 + (row % 2))) + normal() / 9,
  ),
);
const birds = penguins
  .filter((_, row) => row % 4 === 0)
  .map((bird, row) => (row % 3 ? bird : { ...bird, 'Body Mass (g)': null }));
const INPUTS = {
  strings: [names, { metric: 'levenshtein' }],
  'a field of strings': [cars.slice(0, 60), { metric: 'levenshtein', columns: ['Name'] }],
  sets: [names.map((name) => new Set(name)), { metric: 'jaccard' }],
  bits: [
    createRows(40, 4, () => nextInt(256)).map((row) => Buffer.from(row)),
    { metric: 'jaccard', dtype: 'bit' },
  ],
  series: [series, { metric: 'dtw', window: 2 }],
  'a mixed table': [birds, { metric: 'gower', columnWeights: { Island: 2 } }],
  'missing cells': [birds, { allowMissing: true, standardize: true, columns: PENGUIN_COLUMNS }],
};

const { runText, readFile } = createCli({
  'birds.json': JSON.stringify(birds),
  'names.txt': names.join('\n'),
});
const closeTo = (values) => Array.from(values, (value) => expect.closeTo(value, 2));

describe.each(Object.keys(INPUTS))('a page on %s', (name) => {
  const [items, options] = INPUTS[name];
  const weights = items.map((_, row) => 1 + (row % 3));

  it("has the model's clusters and distances, from a saved model too", async () => {
    const model = await kMedoids(items, { ...options, weights, k: 3 });
    const reportOptions = { weights, dtype: options.dtype };
    const page = await report(model, items, reportOptions);
    const finder = parseFinder(page);
    const distances = finder[Object.keys(finder).find((key) => key.startsWith('distance from'))];
    expect(distances).toEqual(closeTo(model.distances));
    expect(finder.cluster).toEqual(Array.from(model.labels, String));
    expect(parseFigures(page, 'sizes')[0].bands.map(({ size }) => size)).toEqual(model.sizes);
    const saved = KMedoidsModel.fromJSON(JSON.stringify(model));
    expect((await report(saved, items, reportOptions)) === page).toBe(true);
    await expect(report(model, items, { dtype: options.dtype })).rejects.toThrow(/came from/);
  });

  it('ranks the runners-up of a medoid', async () => {
    const weighted = { ...options, weights };
    const [headings, ...lines] = parseTableCells(
      await report(await medoid(items, weighted), items, weighted),
    );
    const { top } = await medoid(items, { ...weighted, top: 5 });
    expect(lines.map((cells) => Number(cells[headings.indexOf('row')]))).toEqual(
      top.map(({ index }) => index),
    );
  });

  it('measures subsets as the whole list is measured', async () => {
    const model = await kMedoids(items, { ...options, k: 3 });
    const groups = Array.from(model.labels);
    const page = await report(await groupMedoids(items, groups, options), items, {
      ...options,
      groups,
    });
    const { dots } = parseFigures(page, 'scatter')[0];
    expect(
      dots
        .map(({ tip }) => Number(/([\d.]+) from its medoid/.exec(tip)?.[1] ?? 0))
        .reduce((a, b) => a + b),
    ).toBeCloseTo(model.loss, 1);
  });
});

it('names a row by its string or its set', async () => {
  const words = ['cat', 'cart', 'care'];
  const options = { metric: 'levenshtein' };
  expect(/<h1>(.*)<\/h1>/.exec(await report(await medoid(words, options), words, options))[1]).toBe(
    'The most central row is cart (row 1)',
  );
  const sets = [['a'], ['a', 'b'], ['b']];
  const page = await report(await kMedoids(sets, { metric: 'jaccard', k: 1 }), sets);
  expect(parseCards(page)[0]['Most typical'][0]).toEqual(['{a, b} (row 1)', '0']);
});

it('draws the series of each medoid', async () => {
  const model = await kMedoids(series, { metric: 'dtw', k: 2 });
  const figures = parseFigures(await report(model, series), 'series');
  expect(figures.map(({ lines }) => lines[0].map(([, value]) => value))).toEqual(
    model.items.map(closeTo),
  );
});

it('counts the categories of a mixed table, and profiles the numbers that it has', async () => {
  const model = await kMedoids(birds, { metric: 'gower', k: 2 });
  const page = await report(model, birds);
  const adelieCount = birds.filter(
    ({ Species }, row) => Species === 'Adelie' && model.labels[row] === 0,
  ).length;
  expect(parseCards(page)[0].Species).toContainEqual([
    'Adelie',
    expect.stringMatching(`^${adelieCount} `),
  ]);
  const masses = birds.flatMap((bird) => bird['Body Mass (g)'] ?? []);
  const deviation = Math.sqrt(mean(masses.map((mass) => (mass - mean(masses)) ** 2)));
  const profiles = parseFigures(page, 'profile');
  expect(profiles[0].columns).toEqual(PENGUIN_COLUMNS);
  expect(profiles.map(({ entries }) => entries[3].score)).toEqual(
    closeTo(
      model.items.map(
        (bird) => ((bird['Body Mass (g)'] ?? mean(masses)) - mean(masses)) / deviation,
      ),
    ),
  );
  expect(parseFinder(page)['Body Mass (g)']).toEqual(birds.map((bird) => bird['Body Mass (g)']));

  const options = { metric: 'gower', candidates: [0] };
  expect(
    parseTableCells(await report(await medoid(birds, options), birds, options))[1].at(-1),
  ).toBe('missing');
});

it.each([
  ['medoid birds.json --metric gower', 'Species'],
  ['kmedoids birds.json -k 2 --allow-missing --standardize', 'Body Mass (g)'],
])('writes a page for: %s', (line, column) => {
  runText(`${line} --report page.html`);
  expect(parseFinder(readFile('page.html'))[column]).toEqual(birds.map((bird) => bird[column]));
});

it('accepts a medoid whose cells are all missing', async () => {
  const rows = [{ age: 20 }, { age: 30 }, { age: 40 }, { age: null }];
  const model = await kMedoids(rows, { metric: 'gower', k: 2, fixed: [3] });
  expect(parseCards(await report(model, rows))).toHaveLength(2);
});

it('lists the lines of a text file once', () => {
  runText('kmedoids names.txt -k 3 --metric levenshtein --report page.html');
  const textColumns = Object.values(parseFinder(readFile('page.html'))).filter(
    ([first]) => first === names[0],
  );
  expect(textColumns).toEqual([names]);
});

it('rejects an option of another metric', async () => {
  await expect(report(await medoid([1, 2]), [1, 2], { window: 1 })).rejects.toThrow(/window/);
});
