// Opens pages in each browser that is installed, offline, at the widths of a desktop and a phone.
import { describe, expect, it } from 'vitest';
import { archetypes, groupMedoids, kMedoids, Matrix, medoid } from '../../lib/index.js';
import { readPoints } from '../../lib/io/index.js';
import { report } from '../../lib/report/index.js';
import { findBrowser } from '../../scripts/browsers.js';
import { distances } from '../support/metrics.js';
import { createRandom, createRows } from '../support/random.js';
import { CAR_COLUMNS, cars, createBlobs, PENGUIN_COLUMNS, penguins, sum } from './support.js';
import {
  checkTooltips,
  DESKTOP,
  getBoxes,
  getFinderCells,
  getTexts,
  PHONE,
  useTab,
} from './tab.js';

const getDots = (kind) => `[data-kind=${kind}] [aria-label=dot] circle`;
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

const fits = {
  archetypes: (points, k) => archetypes(points, { k, tolerance: 1e-2 }),
  clusters: (points, k) => kMedoids(points, { k }),
  medoid: (points, top) => medoid(points, { top }),
};
const longNames = createRows(
  1,
  6,
  (_, j) => `${'How satisfied were you with it? '.repeat(9)}${j}`,
)[0];
const shapes = {
  'one row': [[[1, 2, 3]], 1],
  'equal rows': [createRows(9, 3, () => 5), 3],
  'one column': [createBlobs(300, 1, 2), 2],
  '784 columns': [createBlobs(200, 784, 5), 5],
  'k of 100': [createBlobs(600, 8, 100), 100],
  'long names': [
    new Matrix(Float64Array.from(createBlobs(99, 6, 4).flat()), [99, 6], longNames),
    4,
  ],
};
const cases = Object.keys(shapes).flatMap((shape) => Object.keys(fits).map((fit) => [fit, shape]));

for (const browserName of ['chromium', 'firefox'] as const) {
  describe.runIf(findBrowser(browserName))(`a page in ${browserName}`, () => {
    const { open, resize } = useTab(browserName);

    describe.each([DESKTOP, PHONE])('at %d pixels', (width) => {
      it("draws archetypes, with each row's mixture in a tooltip", async () => {
        const model = await archetypes(cars, { k: 4, columns: CAR_COLUMNS, standardize: true });
        const tab = await open('cars', await report(model, cars, { title: 'cars' }), width);
        expect(await getBoxes(tab, '[data-kind=profile] [aria-label=bar] > *')).toHaveLength(4 * 4);
        const { mixtures } = await model.transform(cars);
        const tooltips = await checkTooltips(tab, `${getDots('simplex')}[r="3"]`);
        expect(tooltips).toHaveLength(cars.length);
        for (const text of tooltips) {
          const parts = [0, 1, 2, 3].map(
            (index) => Number(text.match(`([\\d.]+)% A${index}`)?.[1] ?? 0) / 100,
          );
          const expected = mixtures.row(Number(/row (\d+)/.exec(text)[1]));
          expect(distances.chebyshev(parts, expected)).toBeLessThan(1e-3);
          expect(sum(parts)).toBeCloseTo(1, 9);
        }
      });

      it("draws the model's sizes, every silhouette, and whole axis titles", async () => {
        const model = await kMedoids(penguins, {
          k: 3,
          columns: PENGUIN_COLUMNS,
          standardize: true,
        });
        const tab = await open('penguins', await report(model, penguins), width);
        const bars = await getBoxes(tab, '[data-kind=sizes] rect');
        expect(bars.map((bar) => Math.round((model.sizes[0] * bar.width) / bars[0].width))).toEqual(
          model.sizes,
        );
        const silhouettes = await getBoxes(tab, '[data-kind=silhouettes] rect');
        expect(silhouettes).toHaveLength(penguins.length);
        expect(silhouettes.filter(({ left }) => left < silhouettes[0].left - 2)).toHaveLength(1);
        expect((await getTexts(tab, '[data-kind=scatter] p.x'))[0]).toContain(
          'Flipper Length (mm)',
        );
        for (const text of await checkTooltips(tab, getDots('scatter'))) {
          const [, row, label, distance = 0] = /row (\d+)\)\ncluster (\d)(?:, ([\d.]+))?/.exec(
            text,
          );
          expect(Number(label)).toBe(model.labels[row]);
          expect(Number(distance)).toBeCloseTo(model.distances[row], 2);
        }
      });

      it('ties each name to its ring, and has a legible heat map', async () => {
        const points = createBlobs(140, 20, 14);
        const model = await kMedoids(points, { k: 14 });
        const tab = await open('heatmap', await report(model, points), width);
        const dots = await getBoxes(tab, getDots('scatter'));
        const rings = await getBoxes(tab, '[aria-label=medoids] circle');
        const labels = await getBoxes(tab, '[aria-label=medoids] text');
        expect(await getTexts(tab, '[aria-label=medoids] > g')).toEqual(
          model.medoids.map((_, label) => `${label}`),
        );
        for (const [label, row] of model.medoids.entries()) {
          expect(
            Math.hypot(rings[label].x - dots[row].x, rings[label].y - dots[row].y),
          ).toBeLessThan(1);
          const others = [...rings.toSpliced(label, 1), ...labels.toSpliced(label, 1)];
          expect(others.filter((other) => overlap(other, labels[label]))).toEqual([]);
        }
        const headings = await getBoxes(
          tab,
          '[data-kind=heatmap] [aria-label="x-axis tick label"] text',
        );
        expect(headings).toHaveLength(20);
        const fontSize = await tab.$eval(
          '[data-kind=heatmap] [aria-label="x-axis tick label"] text',
          (text) => getComputedStyle(text).fontSize,
        );
        // Slanted headings are closer to each other than their anchors are.
        const spacing = (headings[1].x - headings[0].x) * (width === PHONE ? 1 : Math.SQRT1_2);
        expect(spacing).toBeGreaterThan(1.2 * Number.parseFloat(fontSize));
        const tooltips = await checkTooltips(tab, '[data-kind=heatmap] [aria-label=cell] rect');
        expect(tooltips.map((text) => Number(/: (\S+)/.exec(text)[1]))).toEqual(
          model.points.toArray().flatMap((row) => row.map((value) => expect.closeTo(value, 1))),
        );
      });

      it('maps rows across the 180° meridian, and zooms', async () => {
        const towns = [
          { name: 'Nadi', lon: 177.42, lat: -17.8 },
          { name: 'Suva', lon: 178.44, lat: -18.14 },
          { name: 'Tubou', lon: -178.81, lat: -18.23 },
          { name: 'Apia', lon: -171.77, lat: -13.83 },
        ];
        const options = { columns: ['lon', 'lat'], metric: 'haversine' };
        const tab = await open(
          'fiji',
          await report(await medoid(towns, options), towns, options),
          width,
        );
        expect(await checkTooltips(tab, getDots('map'))).toEqual(
          towns.map(({ name }) =>
            expect.stringMatching(`^${name} .*\\n[\\d.]+ km from the medoid`),
          ),
        );
        const isOnLand = await tab.$$eval(getDots('map'), ([{ cx, cy }]) => {
          const land = document.querySelector('[aria-label=land]');
          const point = land.ownerSVGElement.createSVGPoint();
          const isInFill = (dx) =>
            land.isPointInFill(
              Object.assign(point, { x: cx.baseVal.value + dx, y: cy.baseVal.value }),
            );
          return [10, -25].map(isInFill);
        });
        expect(isOnLand).toEqual([true, false]);

        const kilometres = distances.haversine([177.42, -17.8], [-178.81, -18.23]) / 1000;
        const measureSpan = async () => {
          const [nadi, , tubou] = await getBoxes(tab, getDots('map'));
          const barWidth = await tab.$eval('[aria-label=scale] path', (bar) => bar.getBBox().width);
          const barLength = Number.parseFloat((await getTexts(tab, '[aria-label=scale] text'))[0]);
          expect((((tubou.x - nadi.x) / barWidth) * barLength) / kilometres).toBeCloseTo(1, 1);
          return tubou.x - nadi.x;
        };
        const span = await measureSpan();
        await tab.tap('[title="Zoom in"]');
        await expect.poll(measureSpan).toBeCloseTo(2 * span, 0);
        await tab.click('[title="Show all rows"]');
        expect(await measureSpan()).toBeCloseTo(span, 0);

        const [{ x, y }] = await getBoxes(tab, 'svg.map');
        const fingers = [
          await tab.touchscreen.touchStart(x - 30, y),
          await tab.touchscreen.touchStart(x + 30, y),
        ];
        await fingers[1].move(x + 90, y);
        for (const finger of fingers) await finger.end();
        await expect.poll(measureSpan).toBeCloseTo(2 * span, -1);
      });
    });

    it('finds, sorts and pages through rows by keyboard', async () => {
      const table = await readPoints('node_modules/vega-datasets/data/cars.json', {
        columns: CAR_COLUMNS,
        dropIncomplete: true,
      });
      const model = await kMedoids(table, { k: 3 });
      const indexOf = (row) => table.indexInFile(row);
      const tab = await open('finder', await report(model, table, { indexOf }), PHONE);
      const search = async (text) => {
        await tab.$eval('[type=search]', (input) => [input.focus(), input.select()]);
        await tab.keyboard.press('Backspace');
        await tab.keyboard.type(text);
        return getFinderCells(tab);
      };
      const [number, name, cluster, distance] = (await search('200'))[0];
      const row = [...model.labels.keys()].find((row) => indexOf(row) === 200);
      expect([number, name, cluster]).toEqual(['200', cars[row].Name, `${model.labels[row]}`]);
      expect(Number(distance)).toBeCloseTo(model.distances[row], 0);
      expect((await search('Pallas CITROËN')).map((cells) => cells.slice(0, 3))).toEqual([
        ['10', 'citroen ds-21 pallas', 'dropped'],
      ]);
      expect(await search('zz9')).toEqual([]);

      await search('');
      // The menu, the scroll container, and the headings up to the distance's.
      for (let step = 0; step < 6; step++) await tab.keyboard.press('Tab');
      for (let step = 0; step < 2; step++) await tab.keyboard.press('Enter');
      expect(await getTexts(tab, '[aria-sort=descending]')).toEqual(['distance from medoid']);
      await tab.focus('.controls button:last-child');
      await tab.keyboard.press('Enter');
      expect((await getFinderCells(tab)).map((cells) => Number(cells[3]))).toEqual(
        [...model.distances.toSorted().toReversed().slice(15, 30)].map((value) =>
          expect.closeTo(value, 0),
        ),
      );
      await tab.select('.finder select', '1');
      expect(await getTexts(tab, '[role=status]')).toEqual([
        `1 to 15 of ${model.sizes[1]} matches`,
      ]);
    });

    it("draws the model's loads, intervals and series", async () => {
      const costs = createRows(12, 5, (client, site) => Math.abs(client - 2 * site));
      const sites = await kMedoids(costs, { metric: 'cost', k: 3, capacities: 5 });
      let tab = await open('sites', await report(sites, costs), PHONE);
      const bars = await getBoxes(tab, '[data-kind=sizes] rect');
      expect(bars.map(({ width }) => Math.round((5 * width) / bars[3].width))).toEqual([
        ...sites.loads,
        5,
        5,
        5,
      ]);

      const model = await archetypes(cars, {
        k: 2,
        columns: CAR_COLUMNS,
        standardize: true,
        bootstrap: 4,
      });
      tab = await open('intervals', await report(model, cars), PHONE);
      expect(
        await getBoxes(
          tab,
          '[data-kind=profile] line[marker-start], [data-kind=profile] [marker-start] line',
        ),
      ).toHaveLength(2 * 4);

      const series = createBlobs(12, 30, 2);
      tab = await open(
        'series',
        await report(await kMedoids(series, { metric: 'dtw', k: 2 }), series),
        PHONE,
      );
      expect(await getBoxes(tab, '[data-kind=series] [aria-label=line] path')).toHaveLength(2 * 5);
    });

    it('searches a table that is compressed', async () => {
      const points = createBlobs(30_000, 2, 2);
      const name = points.map((_, row) => `${'long name '.repeat(15)}#${row}#`);
      const page = await report(await medoid(points), points, { labels: { name } });
      expect(page).toContain('<script type="application/gzip">');
      const tab = await open('compressed', page);
      await tab.type('[type=search]', '#29999#');
      expect((await getFinderCells(tab)).map((cells) => cells[1])).toEqual([name[29_999]]);
    });

    it('keeps a right-to-left label from reordering its row number', async () => {
      const labels = { name: ['\u2069\u202eשלום', 'b'] };
      const tab = await open('rtl', await report(await medoid([1, 2]), [1, 2], { labels }));
      const positions = await tab.$eval('h1', ({ firstChild }) =>
        ['ש', '(', '0', ')'].map((character) => {
          const [range, offset] = [new Range(), firstChild.data.indexOf(character)];
          range.setStart(firstChild, offset);
          range.setEnd(firstChild, offset + 1);
          return range.getBoundingClientRect().left;
        }),
      );
      expect(positions).toEqual(positions.toSorted((a, b) => a - b));
    });

    it('zooms past far outliers, and shows them on request', async () => {
      const points = [...createBlobs(200, 2, 2), [1e4, 1e4]];
      const tab = await open('outlier', await report(await medoid(points), points));
      expect(await getBoxes(tab, getDots('scatter'))).toHaveLength(200);
      expect(await getTexts(tab, 'figure label')).toEqual([' Show 1 far-off dot']);
      await tab.click('figure label');
      expect(await getBoxes(tab, getDots('scatter'))).toHaveLength(201);
    });

    it.each([...Object.keys(fits), 'groups'])(
      'keeps markup in names as text, for %s',
      async (fit) => {
        const columns = ['</script>', '<!--<script>', '"><b id=x>&lt;', '=1+1', '$& $`'];
        const points = new Matrix(
          Float64Array.from(createBlobs(40, 5, 3).flat()),
          [40, 5],
          columns,
        );
        const label = '</script><b id=x>';
        const labels = {
          [label]: Array(40).fill(label),
          kind: points.toArray().map((_, row) => columns[row % 5]),
        };
        const groups = fit === 'groups' ? labels.kind : undefined;
        const result = await (groups ? groupMedoids(points, groups) : fits[fit](points, 3));
        const page = await report(result, points, { title: label, notes: [label], labels, groups });
        const tab = await open(`markup-${fit}`, page);
        expect(await tab.$('#x')).toBeNull();
        expect(await tab.title()).toContain(label);
        expect(await getTexts(tab, 'footer p')).toContain(label);
        for (const table of ['section > .scroll', '.finder']) {
          expect((await getTexts(tab, `${table} td.text`))[0]).toBe(label);
          expect((await getTexts(tab, `${table} thead th`)).slice(-5)).toEqual(columns);
        }
        const names = await getTexts(
          tab,
          '[data-kind=profile] [aria-label="y-axis tick label"] title',
        );
        expect(names.slice(0, 5)).toEqual(columns);
      },
    );

    // Firefox cannot emulate print, and the shapes of data exercise no browser's differences.
    describe.runIf(browserName === 'chromium')('with extreme data', () => {
      it.each(cases)('draws %s with %s', async (fit, shape) => {
        const [points, k] = shapes[shape];
        await open(`${shape}-${fit}`, await report(await fits[fit](points, k), points));
        await resize(`${shape}-${fit}`, PHONE);
      });

      it.each([
        ['one point', [[10, 50]]],
        [
          'a pole',
          [
            [0, 89],
            [120, 88],
            [-120, 87],
            [0, 90],
          ],
        ],
        [
          'antipodes',
          [
            [0, 0],
            [180, 0],
          ],
        ],
      ])('maps %s', async (name, points) => {
        const options = { metric: 'haversine' };
        const tab = await open(name, await report(await medoid(points, options), points, options));
        expect(new Set(await checkTooltips(tab, getDots('map'))).size).toBe(points.length);
      });

      it.each(['archetypes', 'clusters'])(
        'draws %s of a million rows from a sample',
        async (fit) => {
          const { normal } = createRandom(5);
          const data = new Float32Array(3e6).map(
            (_, index) => normal() + (index % 12 === 4 * (index % 3) ? 6 : 0),
          );
          const points = new Matrix(data, [1e6, 3]);
          const tab = await open(
            `million-${fit}`,
            await report(await fits[fit](points, 4), points),
          );
          expect((await getTexts(tab, '.aside')).join()).toMatch(
            /a sample of [12],\d{3} of the 1,000,000 rows/,
          );
        },
      );

      it.each([4, 20])('prints tables of %d columns inside the sheet', async (columnCount) => {
        const columns = Array.from(
          { length: columnCount },
          (_, column) => `${column}_${'long_'.repeat(9)}`,
        );
        const data = Float64Array.from(createBlobs(30, columnCount, 3).flat());
        const points = new Matrix(data, [30, columnCount], columns);
        const labels = { name: Array(30).fill('n'.repeat(90)) };
        const tab = await open(
          'print',
          await report(await kMedoids(points, { k: 3 }), points, { labels }),
          700,
        );
        await tab.emulateMediaType('print');
        const cells = await getBoxes(tab, 'td, th');
        await tab.emulateMediaType();
        expect(Math.max(...cells.map(({ right }) => right))).toBeLessThan(700);
      });
    });
  });
}
