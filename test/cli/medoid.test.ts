import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { createCli } from './support.js';

const people =
  'id,name,team,age,pay\n7,Ann,2,20,1000\n3,Bo,1,,1100\n9,Cy,1,60,1200\n4,Di,2,30,5000\n5,Ed,2,31,1150\n';
const { run, runText, runJson, readFile } = createCli({
  'people.csv': people,
  'line.txt': '0 1\n1 1\n10 5\n',
  'places.csv': 'place,lat,lon\n東京,0,178\n\x1b[31mB\x1b]0;x\x07,0,-179\nC,0,-178\n',
  'roads.csv': 'from,to,length\n0,1,1\n1,2,2\n2,0,10\n8,9,1\n',
  'demand.csv': 'node,people\n0,1\n2,5\n',
});
const PEOPLE = 'medoid people.csv --drop-incomplete --labels team';

describe('exemplars medoid', () => {
  it("shows the columns used and the medoid's own row", () => {
    expect(runText(`${PEOPLE} --columns age`)).toBe(
      [
        'people.csv: 4 rows',
        'Columns used: age',
        'Not used: id (an id), name (text), team (as asked)',
        'Dropped 1 incomplete row.',
        '',
        'Medoid: index 3, at a mean distance of 10.25 (euclidean)',
        '',
        'column  value',
        'id      4',
        'name    Di',
        'team    2',
        'age     30\n',
      ].join('\n'),
    );
  });

  it("prints the API's fields, with indices into the file", () => {
    const { stdout, stderr } = run(`${PEOPLE} --columns pay,age --top 2 --json`);
    const result = JSON.parse(stdout);
    expect(result).toMatchObject({
      index: 4,
      exact: true,
      point: [1150, 31],
      labels: { name: 'Ed' },
    });
    expect(result.top.map(({ index }) => index)).toEqual([4, 2]);
    expect(result.input).toMatchObject({ rows: 4, columns: ['pay', 'age'], dropped: 1 });
    expect(stderr).toMatch(/^Dropped 1 incomplete row.\nColumn "pay" holds 100.0% .*\n$/);
  });

  it('takes candidates by their indices in the file', () => {
    expect(runJson(`${PEOPLE} --candidates 0-1,3`).index).toBe(0);
    expect(run(`${PEOPLE} --candidates 1`).stderr).toContain('dropped');
  });

  it('gives the same answer in passes', () => {
    const line = `${PEOPLE} --weights age --top 3 --candidates 2-4`;
    expect(runText(`${line} --stream`)).toBe(runText(line));
    expect(run(`${line} --stream --metric manhattan`).stderr).toContain('does not apply');
  });

  it('takes weights, gzip and standard input', () => {
    const input = gzipSync(readFile('line.txt'));
    expect(runJson('medoid - --weights 2', { input })).toMatchObject({ index: 2, energy: 19 / 7 });
  });

  it('measures in standard deviations on request, and still shows the original row', () => {
    const result = runJson('medoid - --standardize', { input: 'x,y,c\n0,0,5\n1,300,5\n2,600,5\n' });
    expect(result.point).toEqual([1, 300, 5]);
    expect(result.energy).toBeCloseTo((2 * Math.sqrt(3)) / 3, 12);
  });

  it('finds the medoid of each group', () => {
    expect(runJson('medoid people.csv --by TEAM --columns pay --labels id').groups).toMatchObject([
      { label: '2', index: 4, size: 3, energy: 4000 / 3 },
      { label: '1', index: 1, size: 2, energy: 50 },
    ]);
  });

  it('orders coordinates, aligns wide letters, and sends no escapes to the terminal', () => {
    const lines = runText('medoid places.csv --metric haversine --top 3').split('\n');
    expect(lines.slice(-5, -1)).toEqual([
      'index  mean distance  place     lon  lat',
      '    1         148260  B ]0;x   -179    0',
      '    2         185325  C        -178    0',
      '    0         259455  東京      178    0',
    ]);
  });
});

describe('exemplars medoid --graph', () => {
  const GRAPH = 'medoid roads.csv --graph --largest-component';

  it('names the flag that a disconnected graph needs', () => {
    const { status, stderr } = run('medoid roads.csv --graph');
    expect([status, stderr]).toEqual([1, expect.stringContaining('--largest-component')]);
  });

  it.each([
    ['', 1],
    ['--directed', 0],
    ['--directed --direction in', 2],
    ['--candidates 0,2', 0],
    ['--node-weights demand.csv', 2],
  ])('finds the node with %j', (flags, node) => {
    expect(runJson(`${GRAPH} ${flags}`)).toMatchObject({ node, input: { nodes: 3, dropped: 2 } });
  });
});

describe('exemplars median', () => {
  it('finds a point that is no row', () => {
    const { point } = runJson('median -', { input: 'x,y\n0,0\n2,0\n0,2\n2,2\n' });
    expect(point).toEqual([expect.closeTo(1, 6), expect.closeTo(1, 6)]);
  });
});

it('lists the best rows of each group with --by and --top', () => {
  const cli = createCli({ 'teams.csv': 'team,x\na,0\na,\na,2\nb,5\na,3\n' });
  const line = 'medoid teams.csv --by team --top 2 --drop-incomplete';
  expect(cli.runJson(line).groups.map(({ top }) => top.map(({ index }) => index))).toEqual([
    [2, 4],
    [3],
  ]);
  expect(cli.runText(`${line} --out -`)).toMatch(/\n2,a,.*\n4,a,.*\n3,b,.*\n$/);
});
