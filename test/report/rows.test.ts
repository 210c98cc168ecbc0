// What a page says about each row, against the model and brute force.
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { archetypes, groupMedoids, kMedoids, Matrix, medoid } from '../../lib/index.js';
import { readPoints } from '../../lib/io/index.js';
import { TopK } from '../../lib/report/analysis/top-k.js';
import { report } from '../../lib/report/index.js';
import { createCli } from '../cli/support.js';
import { distances } from '../support/metrics.js';
import { createRandom, createRows } from '../support/random.js';
import {
  CAR_COLUMNS,
  cars,
  createBlobs,
  getHeader,
  mean,
  PENGUIN_COLUMNS,
  parseCards,
  parseFigures,
  parseFinder,
  parseTableCells,
  penguins,
  sum,
} from './support.js';

const getRowNumber = ([name]) => Number(/row (\d+)/.exec(name)[1]);
const getWarnings = (page) => [...page.matchAll(/class="warning">(.*?)</g)].map(([, text]) => text);
const sortRows = (rows, getKey) => rows.toSorted((a, b) => getKey(a) - getKey(b));

function expectRounded(actual, expected) {
  const errors = actual.map((value, row) => Math.abs(value - expected[row]) / (expected[row] || 1));
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...errors)).toBeLessThan(5.1e-4);
}

it('TopK keeps the highest scores, and the lowest items among equals', () => {
  const { nextInt } = createRandom(1);
  for (let trial = 0; trial < 200; trial++) {
    const entries = Array.from({ length: nextInt(60) }, (_, item) => ({ item, score: nextInt(9) }));
    const topK = new TopK(nextInt(20));
    for (const { item, score } of entries) topK.offer(item, score);
    expect(topK.getRanked()).toEqual(sortRows(entries, ({ score }) => -score).slice(0, topK.size));
  }
});

describe('clusters of penguins', async () => {
  const model = await kMedoids(penguins, { k: 3, columns: PENGUIN_COLUMNS, standardize: true });
  const page = await report(model, penguins);
  const members = [0, 1, 2].map((label) =>
    [...penguins.keys()].filter((row) => model.labels[row] === label),
  );

  it('have a silhouette bar for each row, and name the one below 0', () => {
    const [{ bands }] = parseFigures(page, 'silhouettes');
    expect(bands.map(({ values }) => values.length)).toEqual(model.sizes);
    expect(bands.flatMap(({ values }) => values).filter((value) => value < 0)).toHaveLength(1);
    const worst = parseFinder(page).silhouette.findIndex((value) => value < 0);
    expect(page).toContain(`1 row is below 0: Adelie, Biscoe (row ${worst})`);
  });

  it('count each label, and name the empty one', () => {
    for (const [label, card] of parseCards(page).entries()) {
      for (const column of ['Species', 'Island', 'Sex']) {
        const expected = {};
        for (const row of members[label]) {
          const value = penguins[row][column] ?? '(empty)';
          expected[value] = (expected[value] ?? 0) + 1;
        }
        const counts = card[column].map(([value, text]) => [value, Number.parseInt(text, 10)]);
        expect(Object.fromEntries(counts)).toEqual(expected);
      }
    }
  });

  it('name the nearest and the farthest rows', () => {
    const cards = parseCards(page);
    expect(cards.map((card) => card['Most typical'].map(getRowNumber))).toEqual(
      model.clusters.map(({ typical }) => typical),
    );
    expect(cards.map((card) => card['Worst fit'].map(getRowNumber))).toEqual(
      members.map((rows) => sortRows(rows, (row) => -model.distances[row]).slice(0, 5)),
    );
  });

  it('say that the columns were standardized, and that medoids were restricted', async () => {
    expect(getHeader(page)).toContain('distance of standardized columns');
    expect(getHeader(page)).not.toContain('candidate');
    const options = { columns: PENGUIN_COLUMNS, candidates: [0, 9, 200, 300] };
    const restricted = await report(
      await kMedoids(penguins, { ...options, k: 2 }),
      penguins,
      options,
    );
    expect(getHeader(restricted)).toContain('Only 4 candidates among the 342 rows');
    expect(getHeader(restricted)).not.toContain('standardized');
  });

  it('explain the choice of k, without a second silhouette', async () => {
    const options = { k: { min: 2, max: 5 }, columns: PENGUIN_COLUMNS, standardize: true };
    const ranged = await kMedoids(penguins, options);
    const [section] = /How k was chosen.*?<\/section>/s.exec(await report(ranged, penguins));
    expect(section).toContain(`${(100 * ranged.silhouette).toFixed(1)}% nearer to its own medoid`);
    expect(section).not.toMatch(/silhouette/i);
  });
});

describe('a mixture', () => {
  it.each([4, 20])('adds up in every tooltip and in the table, at k = %d', async (k) => {
    const points = createRows(150, 40, createRandom(k).normal);
    const model = await archetypes(points, { k, tolerance: 1e-2 });
    const page = await report(model, points);
    for (const { tip } of parseFigures(page, 'simplex')[0].dots)
      expect(sum(tip.match(/[\d.]+(?=%)/g).map(Number))).toBeCloseTo(100, 9);
    const finder = parseFinder(page);
    const { mixtures, residuals } = await model.transform(points);
    for (const [row, expected] of mixtures.toArray().entries()) {
      const parts = expected.map((_, archetype) => finder[`A${archetype}`]?.[row] ?? 0);
      const pairs = finder.mixture?.[row] ?? [];
      for (let index = 0; index < pairs.length; index += 2) parts[pairs[index]] = pairs[index + 1];
      expect(sum(parts)).toBe(1000);
      expect(
        distances.chebyshev(
          parts.map((part) => part / 1000),
          expected,
        ),
      ).toBeLessThan(1e-3);
      expect(finder['main archetype'][row]).toBe(`A${expected.indexOf(Math.max(...expected))}`);
    }
    expectRounded(finder['distance from mixture'], residuals.map(Math.sqrt));
  });
});

describe('warnings', () => {
  const points = createRows(60, 120, createRandom(4).normal).map((row) =>
    row.with(7, 1e3 * row[7]),
  );

  it('name a dominant column of wide data', async () => {
    for (const result of [await medoid(points), await kMedoids(points, { k: 2 })])
      expect(getWarnings(await report(result, points))).toEqual([
        expect.stringMatching(/“column 7”/),
      ]);
  });

  it('name it along with a fit that did not converge', async () => {
    const model = await archetypes(points, { k: 6, maxIterations: 1 });
    expect(getWarnings(await report(model, points))).toEqual([
      expect.stringMatching(/before it converged/),
      expect.stringMatching(/“column 7”/),
      ...model.notes.map(({ message }) => expect.stringContaining(message)),
    ]);
  });
});

it('shows the columns in which wide clusters differ most', async () => {
  const { normal } = createRandom(8);
  const isPlanted = (row, column) => column % 100 === 50 && (column - 50) / 100 === row % 3;
  const points = createRows(300, 300, (row, column) => normal() + (isPlanted(row, column) ? 9 : 0));
  const groups = points.map((_, row) => row % 3);
  const page = await report(await groupMedoids(points, groups), points, { groups });
  expect(parseFigures(page, 'profile')[0].columns).toEqual(
    expect.arrayContaining(['column 50', 'column 150', 'column 250']),
  );
});

it.each([11, 36, 100])(
  'gives %d clusters distinct colours, and neighbours distant ones',
  async (k) => {
    const points = createRows(k, 2, (row, axis) => (axis ? row % 6 : Math.floor(row / 6)));
    const [{ markers }] = parseFigures(
      await report(await kMedoids(points, { k }), points),
      'scatter',
    );
    expect(new Set(markers.map(({ color }) => color)).size).toBe(k);
    const toChannels = ({ color }) => [...Buffer.from(color.slice(1), 'hex')];
    const differences = markers.flatMap((a) =>
      markers
        .filter((b) => Math.hypot(a.x - b.x, a.y - b.y) === 1)
        .map((b) => distances.euclidean(toChannels(a), toChannels(b))),
    );
    expect(Math.min(...differences)).toBeGreaterThan(50);
  },
);

describe("a medoid's page", () => {
  const points = createBlobs(200, 3, 2);
  const energies = points.map((a) => mean(points.map((b) => distances.euclidean(a, b))));
  const getRanking = (page) =>
    parseTableCells(page)
      .slice(1)
      .map((cells) => Number(cells[1]));

  it.each([undefined, [3, 50, 51, 90, 120, 121, 199]])(
    'ranks runners-up among %j',
    async (candidates) => {
      const page = await report(await medoid(points, { candidates }), points, { candidates });
      const expected = sortRows(candidates ?? [...points.keys()], (row) => energies[row]).slice(
        0,
        5,
      );
      expect(getRanking(page)).toEqual(expected);
      const [, runnerUp, lead] = /runner-up, row (\d+), is ([\d.]+)/.exec(page).map(Number);
      expect(runnerUp).toBe(expected[1]);
      expectRounded([lead], [energies[expected[1]] - energies[expected[0]]]);
    },
  );

  it('says when it ranked only the neighbours, since all rows would take too long', async () => {
    const large = createBlobs(45_000, 2, 1);
    const result = await medoid(large);
    const page = await report({ ...result, rowsComputed: large.length }, large);
    expect(page).toMatch(/Only the [\d,]+ rows nearest the medoid were ranked/);
    expect(getRanking(page)).toEqual(
      (await medoid(large, { top: 5 })).top.map(({ index }) => index),
    );
  });

  it('names a better row than an estimate found', async () => {
    const [best] = sortRows([...points.keys()], (row) => energies[row]);
    const estimate = { index: 0, energy: energies[0] };
    const page = await report({ ...estimate, top: [estimate], exact: false }, points);
    expect(getHeader(page)).toContain(`One does: row ${best},`);
  });

  it.each([
    [[1, 2, 3, 4], 'It ties with row 2, which is as central'],
    [[0, 5, 5, 5, 9, 11], 'It ties with 2 other rows'],
    [Array(9).fill(5), 'It ties with at least 4 other rows'],
  ])('states a tie in %j', async (values, expected) => {
    expect(await report(await medoid(values), values)).toContain(expected);
  });

  it('labels sums of weights as weight', async () => {
    const options = { weights: points.map((_, row) => row) };
    const page = await report(await medoid(points, options), points, options);
    const [{ yTitle, counts }] = parseFigures(page, 'histogram');
    expect([yTitle, sum(counts)]).toEqual(['Weight', sum(options.weights)]);
  });

  it('gives great-circle distances in kilometres', async () => {
    const [cities, options] = [createBlobs(9, 2, 2), { metric: 'haversine' }];
    const { index, energy } = await medoid(cities, options);
    const page = await report(await medoid(cities, options), cities, options);
    expectRounded([Number(/here ([\d.]+) km/.exec(page)[1])], [energy / 1000]);
    const expected = cities.map((city) => distances.haversine(city, cities[index]) / 1000);
    expectRounded(parseFinder(page)['distance from medoid (km)'], expected);
  });
});

describe('the table of all rows', () => {
  const { normal, nextInt } = createRandom(6);
  const createPoints = (rows) => new Matrix(new Float64Array(2 * rows).map(normal), [rows, 2]);

  it('holds 50,000 rows under 5 MB, with long names', async () => {
    const points = createPoints(50_000);
    const createText = () =>
      Array.from({ length: 18 }, () => nextInt(2 ** 30).toString(36)).join(' ');
    const name = Array.from({ length: 50_000 }, createText);
    const model = await kMedoids(points, { k: 4 });
    const page = await report(model, points, { labels: { name } });
    const finder = parseFinder(page);
    expect(Buffer.byteLength(page)).toBeLessThan(5e6);
    expect(/To keep the page small[^<]*/.exec(page)?.[0]).toContain('cut at 80 characters');
    expect(finder.name).toEqual(
      name.map((text) => (text.length > 80 ? `${text.slice(0, 79)}…` : text)),
    );
    expect(finder.cluster).toEqual(Array.from(model.labels, String));
    expectRounded(finder['distance from medoid'], model.distances);
  });

  it('holds the medoids and the worst rows of more', async () => {
    const points = createPoints(70_000);
    const model = await kMedoids(points, { k: 2 });
    const page = await report(model, points);
    const held = new Set(parseFinder(page).row);
    const worst = sortRows([...model.labels.keys()], (row) => -model.distances[row]).slice(0, 1000);
    expect(held.size).toBe(50_000);
    expect([...model.medoids, ...worst].filter((row) => !held.has(row))).toEqual([]);
    expect(/Holds [^:]*/.exec(page)[0]).toBe('Holds 50,000 of the 70,000 rows');
  });

  it.each([2, 900])('has the distances within %d groups', async (groupCount) => {
    const points = createBlobs(3000, 200, 3);
    const groups = points.map(() => nextInt(groupCount));
    const result = await groupMedoids(points, groups);
    const finder = parseFinder(await report(result, points, { groups }));
    expect(finder.group).toEqual(groups.map(String));
    const getDistance = (point, row) =>
      distances.euclidean(point, points[result.get(groups[row]).index]);
    expectRounded(finder['distance from medoid'], points.map(getDistance));
  });

  it('names dropped rows', async () => {
    const text = 'name,x,y\nada,1,2\nbob,,3\ncy,4,-99\ndee,5,6\neve,7\nfay,2,2\n';
    const options = { format: 'csv', dropIncomplete: true, missingValues: [-99] };
    const table = await readPoints(Readable.from([Buffer.from(text)]), options);
    expect(table.droppedLabels).toEqual({ name: ['bob', 'cy', ''] });
    const page = await report(await medoid(table), table, {
      indexOf: (row) => table.indexInFile(row),
    });
    expect(parseFinder(page)).toMatchObject({
      row: [0, 3, 5, 1, 2, 4],
      name: ['ada', 'dee', 'fay', 'bob', 'cy', ''],
    });
    expect(page).toContain('3 incomplete rows of the file were dropped: 1, 2, 4.');
  });
});

it('gives no two columns the same heading', async () => {
  const records = cars.map((car) => ({ distance: car.Horsepower, row: car.Acceleration }));
  const page = await report(
    await archetypes(records, { k: 2, columns: ['distance', 'row'] }),
    records,
  );
  const [headings] = parseTableCells(page);
  expect(headings.slice(-2)).toEqual(['distance (in the data)', 'row (in the data)']);
  expect(new Set(headings).size).toBe(headings.length);
});

it('names GeoJSON points by their properties', async () => {
  const features = ['Lisbon', 'Paris', 'Berlin'].map((name, row) => ({
    type: 'Feature',
    properties: { name },
    geometry: { type: 'Point', coordinates: [10 * row, 45] },
  }));
  const [collection, options] = [{ type: 'FeatureCollection', features }, { metric: 'haversine' }];
  expect(getHeader(await report(await medoid(collection, options), collection, options))).toContain(
    'is Paris (row 1)',
  );
});

it('names a group whose label is empty', async () => {
  const options = { groups: cars.map((_, row) => ['', 'a'][row % 2]), columns: CAR_COLUMNS };
  const page = await report(
    await groupMedoids(cars, options.groups, { columns: CAR_COLUMNS }),
    cars,
    options,
  );
  expect(parseFigures(page, 'sizes')[0].bands.map(({ name }) => name)).toEqual(['(empty)', 'a']);
});

describe('on the command line', () => {
  const { directory, runText, runJson, readFile } = createCli({
    'towns.csv': 'name,x,y\nada,1,2\nbob,,3\ncy,4,9\ndee,5,6\nfay,2,3\n',
  });

  it('a page names no directory, and its columns once', () => {
    runText(
      'medoid towns.csv --drop-incomplete --report page.html'.replace(
        'towns',
        `${directory}/towns`,
      ),
    );
    const page = readFile('page.html');
    expect(page).toContain('<title>Medoid of towns.csv</title>');
    expect(page).not.toContain(directory);
    expect(page.match(/Columns used/g)).toHaveLength(1);
    expect(parseFinder(page)).toMatchObject({
      row: [0, 2, 3, 4, 1],
      name: ['ada', 'cy', 'dee', 'fay', 'bob'],
    });
  });

  it('the runners-up appear only in the page', () => {
    const line = 'medoid towns.csv --drop-incomplete';
    expect(runJson(`${line} --report page.html`).top).toEqual(runJson(line).top);
    expect(parseTableCells(readFile('page.html'))).toHaveLength(1 + 4);
  });
});
