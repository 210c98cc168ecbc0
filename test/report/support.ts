import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { createRandom, createRows } from '../support/random.js';

export const readDataset = (name) =>
  JSON.parse(readFileSync(`node_modules/vega-datasets/data/${name}.json`, 'utf8'));

export const CAR_COLUMNS = ['Miles_per_Gallon', 'Horsepower', 'Weight_in_lbs', 'Acceleration'];
export const cars = readDataset('cars').filter((car) =>
  CAR_COLUMNS.every((name) => car[name] !== null),
);

export const PENGUIN_COLUMNS = [
  'Beak Length (mm)',
  'Beak Depth (mm)',
  'Flipper Length (mm)',
  'Body Mass (g)',
];
export const penguins = readDataset('penguins').filter((penguin) => penguin['Body Mass (g)']);

/** Row i lies near centre i mod k. */
export function createBlobs(rows, columns, k, seed = 1) {
  const { normal } = createRandom(seed);
  const centres = createRows(k, columns, () => 5 * normal());
  return createRows(rows, columns, (i, j) => centres[i % k][j] + normal());
}

/** What the page's charts of one kind are drawn from. */
export function parseFigures(page, kind) {
  const pattern = new RegExp(`<figure data-kind="${kind}"[^>]*><script[^>]*>(.*?)</script>`, 'g');
  return [...page.matchAll(pattern)].map(([, json]) => JSON.parse(json));
}

export const getHeader = (page) => /<header>.*<\/header>/s.exec(page)[0];

/** The cells of the page's table, by line. */
export function parseTableCells(page) {
  return [...page.matchAll(/<tr>(.*?)<\/tr>/g)].map(([, line]) =>
    line
      .split(/<\/t[hd]>/)
      .slice(0, -1)
      .map((cell) => cell.replace(/<[^>]*>/g, '')),
  );
}

/** The values of the page's table of all rows, by heading. Groups are given by name. */
export function parseFinder(page) {
  const [, type, text] = /class="finder"><script type="application\/(\w+)">(.*?)<\/script>/s.exec(
    page,
  );
  const { columns } = JSON.parse(type === 'json' ? text : gunzipSync(Buffer.from(text, 'base64')));
  return Object.fromEntries(
    columns.map(({ heading, values, groups }) => [
      heading,
      groups ? values.map((position) => groups[position][0]) : values,
    ]),
  );
}

/** For each card of "What each … holds", the two cells of each list item, by the list's heading. */
export function parseCards(page) {
  const [section] = /<h2>What each \w+ holds.*?<\/section>/s.exec(page);
  const getTexts = (markup) => markup.split(/<[^>]*>/).filter((text) => text.trim());
  const parseList = (list) => [
    getTexts(list)[0].trim(),
    [...list.matchAll(/<li.*?<\/li>/g)].map(([item]) => getTexts(item)),
  ];
  const cards = section.split('<article').slice(1);
  return cards.map((card) => Object.fromEntries(card.split('<h4>').slice(1).map(parseList)));
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
