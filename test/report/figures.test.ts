// The numbers behind each page, against textbook computations.
import { describe, expect, it } from 'vitest';
import { archetypes, groupMedoids, KMedoidsModel, kMedoids, medoid } from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { distances } from '../support/metrics.js';
import { createRandom, createRows } from '../support/random.js';
import {
  CAR_COLUMNS,
  cars,
  createBlobs,
  mean,
  parseFigures,
  parseTableCells,
  sum,
} from './support.js';

describe('a page on archetypes', async () => {
  const columns = CAR_COLUMNS;
  const model = await archetypes(cars, { k: 3, columns, standardize: true });
  const page = await report(model, cars);
  const values = columns.map((name) => cars.map((car) => car[name]));
  const deviations = values.map((xs) => Math.sqrt(mean(xs.map((x) => x * x)) - mean(xs) ** 2));
  const scores = (row) => row.map((x, j) => (x - mean(values[j])) / deviations[j]);

  it('states the explained variance', () => {
    expect(page).toContain(`3 archetypes explain ${(100 * model.explainedVariance).toFixed(1)}%`);
  });

  it('profiles each archetype in standard deviations', () => {
    expect(
      parseFigures(page, 'profile').map(({ entries }) => entries.map(({ score }) => score)),
    ).toEqual(
      model.archetypes.toArray().map((row) => scores(row).map((x) => expect.closeTo(x, 3))),
    );
  });

  it('names the nearest rows, in the fitted units', () => {
    const rows = cars.map((car) => scores(columns.map((name) => car[name])));
    const expected = model.archetypes.toArray().flatMap((corner) => {
      const rowDistances = rows.map((row) => distances.euclidean(row, scores(corner)));
      return [...cars.keys()].sort((a, b) => rowDistances[a] - rowDistances[b]).slice(0, 3);
    });
    const [head, ...lines] = parseTableCells(page);
    expect(lines.map((line) => Number(line[head.indexOf('row')]))).toEqual(expected);
    expect(lines[0][head.indexOf('Name')]).toBe(cars[expected[0]].Name);
  });

  it('draws each row at its mixture of the corners', async () => {
    const [{ dots, corners }] = parseFigures(page, 'simplex');
    const { mixtures } = await model.transform(cars);
    const expectCoordinate = (mixture, axis) =>
      expect.closeTo(sum(corners.map((corner) => corner[axis] * mixture[corner.name.slice(1)])), 3);
    expect(dots).toMatchObject(
      mixtures.toArray().map((m) => ({ x: expectCoordinate(m, 'x'), y: expectCoordinate(m, 'y') })),
    );
  });

  it('fits the other k for its curve, unless the model has one', async () => {
    const ranged = await archetypes(cars, { k: { min: 1, max: 6 }, columns, standardize: true });
    const curve = ranged.curve.map(({ k, explainedVariance: value }) => ({ k, value }));
    expect(parseFigures(await report(ranged, cars), 'curve')[0].points).toEqual(curve);
    expect(parseFigures(page, 'curve')[0].points).toEqual(
      curve.map(({ k, value }) => ({ k, value: expect.closeTo(value, 1) })),
    );
  });

  it('treats an integer weight as a repeated row', async () => {
    const weights = cars.map((_, row) => row % 3);
    const repeated = cars.flatMap((car, row) => Array(weights[row]).fill(car));
    const summary = (text) => text.match(/[\d.]+% of the (data|variance)/g);
    const weighted = summary(await report(model, cars, { weights }));
    expect(weighted).toEqual(summary(await report(model, repeated)));
    expect(weighted).not.toEqual(summary(page));
  });

  it('warns about a column that dominates the variance', async () => {
    const unscaled = await report(await archetypes(cars, { k: 3, columns }), cars);
    const share = deviations[2] ** 2 / sum(deviations.map((x) => x * x));
    expect(unscaled).toContain(
      `“Weight_in_lbs” holds ${(100 * share).toFixed(1)}% of the variance`,
    );
    expect(page).not.toContain('class="warning"');
  });

  it('selects the columns that distinguish each archetype', async () => {
    // Columns 0 to 99 separate only the first row; 300 and 301 separate the other two.
    const rows = createRows(3, 400, (i, j) => (j < 100 ? 9 * Math.sign(i) : Number(j === 299 + i)));
    const [{ columns }] = parseFigures(
      await report(await archetypes(rows, { k: 3 }), rows),
      'profile',
    );
    expect(columns).toHaveLength(20);
    expect(columns).toEqual(expect.arrayContaining(['column 0', 'column 300', 'column 301']));
  });

  it('is the same on any number of threads', async () => {
    expect(await report(model, cars, { threads: 1 })).toBe(page);
  });
});

function computeSilhouettes(rows, labels, distance) {
  return rows.map((row, i) => {
    const getMeanDistance = (label) =>
      mean(rows.filter((_, j) => j !== i && labels[j] === label).map((to) => distance(row, to)));
    const a = getMeanDistance(labels[i]);
    const b = Math.min(...[...new Set(labels)].filter((l) => l !== labels[i]).map(getMeanDistance));
    return Number.isNaN(a) ? 0 : (b - a) / Math.max(a, b);
  });
}

describe('a page on clusters', () => {
  it.each([...Object.keys(distances), 'precomputed'])(
    'has the silhouettes of %s',
    async (metric) => {
      const rows = createBlobs(90, metric === 'haversine' ? 2 : 5, 3).map((row) =>
        metric === 'hamming' ? row.map(Math.round) : row,
      );
      const distance = distances[metric] ?? distances.manhattan;
      const points = distances[metric] ? rows : rows.map((a) => rows.map((b) => distance(a, b)));
      const model = await kMedoids(points, { k: 4, metric });
      const page = await report(model, points);
      const expected = computeSilhouettes(rows, model.labels, distance);
      const [figure] = parseFigures(page, 'silhouettes');
      expect(figure.mean).toBeCloseTo(mean(expected), 9);
      expect(figure.bands.map(({ text }) => text)).toEqual(
        [0, 1, 2, 3].map((c) => mean(expected.filter((_, i) => model.labels[i] === c)).toFixed(2)),
      );
      expect(parseFigures(page, 'sizes')[0].bands.map(({ size }) => size)).toEqual(model.sizes);
      const [{ markers }] = parseFigures(page, metric === 'haversine' ? 'map' : 'scatter');
      expect(markers.map(({ tip }) => tip)).toEqual(
        model.medoids.map((row, index) => `row ${row}\ncluster ${index}`),
      );
    },
  );

  it('samples a large input without losing a rare cluster, and says so', async () => {
    const rows = [...createBlobs(20_000, 3, 2), ...createRows(5, 3, (i) => 1e5 + i)];
    const model = await kMedoids(rows, { k: 3 });
    const page = await report(model, rows);
    expect(page).toMatch(/a sample of [12],\d{3} of the 20,005 rows/);
    const [{ dots }] = parseFigures(page, 'scatter');
    expect(dots.filter(({ tip }) => tip.includes('\ncluster 2'))).toHaveLength(5);
    const subset = rows.slice(0, 600);
    const estimate = mean(
      computeSilhouettes(subset, model.labels.slice(0, 600), distances.euclidean),
    );
    expect(parseFigures(page, 'silhouettes')[0].mean).toBeCloseTo(estimate, 1);
  });

  it('is the same from a stored model', async () => {
    const model = await kMedoids(cars, { k: { min: 2, max: 4 }, columns: CAR_COLUMNS });
    const stored = KMedoidsModel.fromJSON(JSON.stringify(model));
    expect(await report(stored, cars)).toBe(await report(model, cars));
  });

  it('names groups by their labels', async () => {
    const [groups, columns] = [cars.map((car) => car.Origin), CAR_COLUMNS];
    const medoids = await groupMedoids(cars, groups, { columns });
    const [{ bands }] = parseFigures(await report(medoids, cars, { groups, columns }), 'sizes');
    expect(bands).toMatchObject([...medoids].map(([name, { size }]) => ({ name, size })));
  });
});

describe('a page on a medoid', () => {
  it.each([
    ['euclidean', 1],
    ['euclidean', 1e150],
    ['sqeuclidean', 1],
  ])('keeps the %s distances of a tilted plane at the scale %d', async (metric, scale) => {
    const { normal } = createRandom(3);
    const rows = createRows(900, 2, normal).map(([a, b]) =>
      [3 * a, a + b, b, 7].map((x) => x * scale),
    );
    const page = await report(await medoid(rows, { metric }), rows, { metric });
    const coordinates = parseFigures(page, 'scatter')[0].dots.map(({ x, y }) => [x, y]);
    const getStepLengths = (values) =>
      values.slice(1).map((row, index) => distances.euclidean(row, values[index]) / scale);
    expect(getStepLengths(coordinates)).toEqual(
      getStepLengths(rows).map((gap) => expect.closeTo(gap, 2)),
    );
    expect(page).toContain('holds about 100.0% of the variance');
  });

  it('says how much of the variance the view holds', async () => {
    // The corners of a box with sides 3, 2 and 1: (9 + 4) / (9 + 4 + 1).
    const box = createRows(8, 3, (i, j) => ((i >> j) & 1) * (3 - j));
    expect(await report(await medoid(box), box)).toContain('holds 92.9% of the variance');
  });

  it('names the column that correlates with an axis', async () => {
    const options = { columns: CAR_COLUMNS };
    const [{ dots, xTitle }] = parseFigures(
      await report(await medoid(cars, options), cars, options),
      'scatter',
    );
    const heaviest = cars.findIndex((car) => car.Weight_in_lbs > 5000);
    expect(xTitle).toContain(`Weight_in_lbs ${dots[heaviest].x > 0 ? 'rises' : 'falls'}`);
  });

  it('does not call the best candidate the best row', async () => {
    const options = { candidates: [0, 3] };
    const page = await report(await medoid([1, 2, 3, 9], options), [1, 2, 3, 9], options);
    expect(page).toContain('The most central candidate is row 0');
  });

  it('counts every row in its histogram', async () => {
    const rows = [0, 1, 1, 2, 10];
    const [{ counts, end, mean }] = parseFigures(
      await report(await medoid(rows), rows),
      'histogram',
    );
    expect([counts[0], counts[4], counts[39], sum(counts), end, mean]).toEqual([
      2, 2, 1, 5, 9, 2.2,
    ]);
  });

  it('clamps negative entries of a precomputed matrix as the search does', async () => {
    const matrix = [
      [0.009, -1e-8, 1],
      [-1e-8, 0.009, 1],
      [1, 1, 0],
    ];
    const options = { metric: 'precomputed' };
    const page = await report(await medoid(matrix, options), matrix, options);
    expect(parseFigures(page, 'histogram')[0].counts[0]).toBe(2);
    const clusters = await report(await kMedoids(matrix, { ...options, k: 2 }), matrix);
    expect(parseFigures(clusters, 'sizes')[0].bands.map(({ size }) => size)).toEqual([2, 1]);
  });

  it('shows the original values, labels and numbers of scaled rows', async () => {
    const options = { original: [10, 20, 40], labels: { name: ['a', 'b', 'c'] } };
    const page = await report(await medoid([1, 2, 4]), [1, 2, 4], {
      ...options,
      indexOf: (row) => row + 100,
    });
    expect(parseTableCells(page)[1]).toEqual(['1', 'b', '101', '1.000', '20']);
  });
});

describe('with standardize', () => {
  const rows = createBlobs(60, 3, 3).map(([a, b, c]) => [1000 * a, b + 50, c / 10]);
  const columns = rows[0].map((_, j) => rows.map((row) => row[j]));
  const deviations = columns.map((xs) => Math.sqrt(mean(xs.map((x) => (x - mean(xs)) ** 2))));
  const scaled = rows.map((row) => row.map((x, j) => (x - mean(columns[j])) / deviations[j]));
  const options = { standardize: true };

  it('measures clusters in standard deviations, and shows the original values', async () => {
    const model = await kMedoids(rows, { ...options, k: 3 });
    const page = await report(model, rows);
    const expected = mean(computeSilhouettes(scaled, model.labels, distances.euclidean));
    expect(parseFigures(page, 'silhouettes')[0].mean).toBeCloseTo(expected, 9);
    expect(Number(parseTableCells(page)[1].at(-2))).toBeCloseTo(rows[model.medoids[0]][1], 1);
    expect(page).not.toContain('class="warning"');
    await expect(report(model, rows, { standardize: false })).rejects.toThrow(/standardize/);
  });

  it('measures a medoid in standard deviations, and needs the option', async () => {
    const result = await medoid(rows, options);
    const [{ end }] = parseFigures(await report(result, rows, options), 'histogram');
    const rowDistances = scaled.map((row) => distances.euclidean(row, scaled[result.index]));
    expect(end).toBeCloseTo(Math.max(...rowDistances), 9);
    await expect(report(result, rows)).rejects.toThrow(/standardize/);
  });

  it('measures groups in standard deviations', async () => {
    const groups = rows.map((_, row) => row % 3);
    const page = await report(await groupMedoids(rows, groups, options), rows, {
      ...options,
      groups,
    });
    const expected = mean(computeSilhouettes(scaled, groups, distances.euclidean));
    expect(parseFigures(page, 'silhouettes')[0].mean).toBeCloseTo(expected, 9);
  });
});
