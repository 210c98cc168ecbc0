// Location problems on the command line. The expected losses come from enumeration.
import { describe, expect, it } from 'vitest';
import { encodeNpy } from '../io/support.js';
import { createCollection, createFeature } from '../support/geojson.js';
import { createCli } from './support.js';

const formatCsv = (rows, delimiter = ',') =>
  `${rows.map((row) => row.join(delimiter)).join('\n')}\n`;

const SITES = ['S0', 'S1', 'S2', 'S3'];
/** A row for each client. */
const COSTS = [
  [1, 30, 30, 12],
  [2, 30, 30, 12],
  [3, 2, 30, 12],
  [30, 1, 8, 12],
  [30, 9, 1, 12],
  [30, 30, 2, 12],
];
const DEMANDS = [10, 10, 10, 50, 10, 10];
const PAIRS = SITES.flatMap((site, column) =>
  COSTS.map((costs, row) => [site, `C${row}`, costs[column]]),
);
const LINE = [0, 1, 2, 10, 11, 12, 30, 31, 33].map((x, row) => [`P${row}`, x, row < 6 ? 5 : 1]);
const DISTANCES = [
  [0, 37, 40, 41, 95, 71, 'inf'],
  [37, 0, 16, 69, 86, 40, 92],
  [40, 16, 0, 61, 70, 31, 84],
  [41, 69, 61, 0, 78, 85, 23],
  [95, 86, 70, 78, 0, 61, 91],
  [71, 40, 31, 85, 61, 0, 107],
  ['inf', 92, 84, 23, 91, 107, 0],
];
const TOWNS = [
  createFeature([7.44, 46.95], { name: 'Bern', people: 130, existing: false }),
  createFeature([7.63, 46.76], { name: 'Thun', people: 44, existing: true }),
  createFeature([8.54, 47.37], { name: 'Zürich', people: 420, existing: false }),
  createFeature([8.72, 47.5], { name: 'Winterthur', people: 115, existing: false }),
];

const { run, runText, runJson, readFile } = createCli({
  'wide.csv': formatCsv([
    ['client', ...SITES, 'demand'],
    ...COSTS.map((costs, row) => [`C${row}`, ...costs, DEMANDS[row]]),
  ]),
  'long.csv': formatCsv([['origin', 'destination', 'cost'], ...PAIRS]),
  'numbered.csv': formatCsv([
    ['customer_id', 'km', 'depot_id', 'minutes'],
    ...PAIRS.map(([site, client, cost]) => [client.slice(1), 1, site.slice(1), cost]),
  ]),
  'demand.csv': formatCsv([
    ['node', 'weight'],
    ...DEMANDS.map((demand, row) => [`C${row}`, demand]),
  ]),
  'sites.csv': 'site,open,limit\nS0,no,60\nS1,no,40\nS2,no,70\nS3,yes,inf\n',
  'sparse.csv': 'client,north,south,west\nash,Inf,inf,2\nelm,1,∞,inf\noak,inf,3,inf\n',
  'sparse.npy': encodeNpy([
    [Infinity, 2],
    [1, Infinity],
    [5, 4],
  ]),
  'line.csv': formatCsv([['site', 'x', 'demand'], ...LINE]),
  'marked.csv': formatCsv([
    ['site', 'x', 'demand', 'existing', 'kind', 'room'],
    ...LINE.map((cells, row) => [
      ...cells,
      Number(row === 8),
      row % 3 ? 'shop' : 'depot',
      row % 3 ? '' : 17,
    ]),
  ]),
  'matrix.csv': formatCsv([
    ['', ...'ABCDEFG'],
    ...DISTANCES.map((cells, row) => ['ABCDEFG'[row], ...cells]),
  ]),
  'roads.csv': 'from,to,km\na,b,1\nb,c,1\nc,d,5\nd,e,1\ne,f,1\n',
  'depots.csv': 'node,open,limit\na,1,2\nd,0,4\ne,0,3\n',
  'towns.geojson': JSON.stringify(createCollection(TOWNS)),
});

function expectError(line, status, message, options?) {
  const result = run(line, options);
  expect([result.status, result.stderr]).toEqual([status, expect.stringMatching(message)]);
}

describe('a table of costs', () => {
  const WIDE = 'kmedoids wide.csv -k 2 --metric cost --weights demand';
  const LONG = 'kmedoids long.csv -k 2 --metric cost --node-weights demand.csv';
  const expected = {
    medoids: [0, 1],
    sites: ['S0', 'S1'],
    loss: 490,
    loads: [30, 70],
    maxDistances: [30, 9],
  };

  it('is read wide, and in long form', () => {
    expect(runJson(`${WIDE} --out wide-out.csv --save model.json`)).toMatchObject(expected);
    expect(runJson(`${LONG} --out long-out.csv --report long.html`)).toMatchObject(expected);
    expect(readFile('long.html')).toContain('S1');
    expect(readFile('wide-out.csv')).toMatch(
      /^index,client,cluster,distance,medoid\n0,C0,0,1,S0\n/,
    );
    expect(readFile('long-out.csv')).toMatch(
      /^client,cluster,distance,medoid\n(.*\n){3}C3,1,1,S1\n/,
    );
    expect(runText('apply model.json long.csv')).toBe(readFile('long-out.csv'));
    expect(runJson('apply model.json wide.csv').labels).toEqual([0, 0, 1, 1, 1, 0]);
    expect(runJson('kmedoids long.csv --init model.json --weights demand.csv')).toMatchObject(
      expected,
    );
  });

  it('has its sites and clients found by the names of the columns', () => {
    const line = 'kmedoids numbered.csv -k 2 --metric cost';
    expectError(line, 1, /2 columns that may hold its cost/);
    expect(runJson(`${line} --columns minutes --long`)).toMatchObject({
      sites: ['0', '2'],
      loss: 17,
    });
    const input = readFile('long.csv');
    expectError('kmedoids - -k 2 --metric cost', 1, /--long/, { input });
    expect(runJson('kmedoids - -k 2 --metric cost --long', { input }).loss).toBe(17);
  });

  it('takes sites by name, or from a table of sites', () => {
    expect(runJson(`${WIDE} --fixed S3`)).toMatchObject({ sites: ['S1', 'S3'], loss: 520 });
    expect(runJson(`${LONG} --sites sites.csv --fixed open`).loss).toBe(520);
    expect(runText(`${WIDE} --sites sites.csv --capacities limit`)).toMatch(
      /load +capacity +max distance +site\n.* 30 +60 +3 +S0\n.* 70 +70 +8 +S2\n/,
    );
    expectError(`${LONG} --fixed S9`, 1, /--fixed has "S9", which is not a site/);
    expectError('kmedoids wide.csv -k 2 --metric cost', 1, /"demand" would be a site/);
  });

  it('may have unreachable pairs', () => {
    expect(runJson('kmedoids matrix.csv -k 2 --metric precomputed')).toMatchObject({
      medoids: [2, 3],
      loss: 180,
    });
    expect(runJson('kmedoids matrix.csv -k 2 --metric precomputed --fixed C').sites).toEqual([
      'C',
      'D',
    ]);
    expect(runJson('kmedoids sparse.csv -k 3 --metric cost').loss).toBe(6);
    expect(runJson('kmedoids sparse.npy -k 2 --metric cost').distances).toEqual([2, 1, 4]);
    expectError(
      'kmedoids sparse.csv -k 2 --metric cost --candidates north,west',
      1,
      /"oak" is unreachable.*ERR_INFEASIBLE/,
    );
  });
});

describe('rows as sites', () => {
  const PLAIN = 'kmedoids line.csv -k 2 --columns x --weights demand';
  const MARKED = 'kmedoids marked.csv -k 2 --columns x --weights demand';

  it.each([
    `${PLAIN} --fixed P8`,
    `${PLAIN} --fixed 8`,
    `${MARKED} --fixed existing`,
    `${MARKED} --fixed x=33`,
  ])('keeps a fixed site: %s', (line) =>
    expect(runJson(line)).toMatchObject({ sites: ['P2', 'P8'], fixed: [8], loss: 155 }),
  );

  it('leaves a column that a flag names out of the points', () => {
    const { input, loss } = runJson(
      'kmedoids marked.csv -k 2 --weights demand --fixed existing --labels room',
    );
    expect([input.columns, loss]).toEqual([['x'], 155]);
  });

  it('honours capacities, and names the serving site', () => {
    const result = runJson(`${PLAIN} --capacities 17 --out sites-out.csv`);
    expect(result).toMatchObject({ sites: ['P1', 'P4'], loss: 91, loads: [16, 17] });
    const rows = readFile('sites-out.csv')
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    expect(rows[0]).toEqual(['index', 'site', 'cluster', 'distance', 'medoid']);
    expect(rows.slice(1).map((cells) => cells[4])).toEqual(
      result.labels.map((label) => result.sites[label]),
    );
    expectError(`${PLAIN} --capacities 16`, 1, /shortfall of 1/);
  });

  it('takes capacities and demands from columns', () => {
    expectError(`${MARKED} --capacities room`, 1, /row 1, column "room" is empty/);
    const line = `${MARKED} --candidates kind=depot --capacities room`;
    expect(runJson(line)).toMatchObject({ sites: ['P0', 'P3'], loss: 104 });
    expect(runJson(`${line} --demands existing`)).toMatchObject({ loss: 94, loads: [0, 1] });
  });

  it('rejects a name that is unknown or ambiguous', () => {
    expectError(`${MARKED} --fixed dpot`, 2, /did you mean "depot"/);
    expectError(`${MARKED} --fixed depot`, 2, /names 3 rows.*"kind=depot"/);
    expectError(`${PLAIN} --demands demand`, 2, /without --capacities/);
  });

  it('has names in other commands too', () => {
    expect(runJson('medoid line.csv --columns x --candidates P0,P8').index).toBe(0);
  });
});

it('takes the sites of a graph by name or from a table', () => {
  const line = 'kmedoids roads.csv --graph -k 2';
  expect(runJson(`${line} --fixed a`)).toMatchObject({ nodes: ['a', 'e'], loss: 5 });
  const result = runJson(
    `${line} --sites depots.csv --fixed open --capacities limit --out nodes.csv`,
  );
  expect(result).toMatchObject({ nodes: ['a', 'd'], loads: [2, 4], loss: 9 });
  expect(readFile('nodes.csv')).toContain('\nc,1,d,5\n');
});

describe('GeoJSON', () => {
  it('is read and written', () => {
    runText(
      'kmedoids towns.geojson -k 2 --metric haversine --weights people --fixed existing --out out.geojson',
    );
    const { type, features } = JSON.parse(readFile('out.geojson'));
    expect(type).toBe('FeatureCollection');
    expect(features.map(({ geometry }) => geometry)).toEqual(TOWNS.map(({ geometry }) => geometry));
    expect(
      features.map(({ properties: { name, medoid, isMedoid } }) => [name, medoid, isMedoid]),
    ).toEqual([
      ['Bern', 'Thun', false],
      ['Thun', 'Thun', true],
      ['Zürich', 'Zürich', true],
      ['Winterthur', 'Zürich', false],
    ]);
    expect(features.map(({ properties }) => properties.existing)).toEqual(
      TOWNS.map(({ properties }) => properties.existing),
    );
  });

  it('is written longitude first, and only where there are coordinates', () => {
    runText('medoid - --out one.geojson', { input: 'lat,lon\n50,1.5\n51,2.5\n53,3.5\n' });
    expect(JSON.parse(readFile('one.geojson')).features[0].geometry.coordinates).toEqual([2.5, 51]);
    expectError('kmedoids line.csv -k 2 --out line.geojson', 2, /needs coordinates/);
  });
});
