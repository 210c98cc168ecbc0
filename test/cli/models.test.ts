import { describe, expect, it } from 'vitest';
import { encodeNpy } from '../io/support.js';
import { createCli } from './support.js';

const { run, runText, runJson, readFile, saveFile } = createCli({
  'line.csv': 'name,x,y\na,0,5\ngap,,5\nb,1,5\nc,2,5\nd,10,5\ne,11,5\nf,12,5\n',
  'new.csv': 'y,extra,x,who\n5,7,9.5,p\n5,8,0.5,q\n',
  'renamed.csv': 'u,v\n9.5,5\n0.5,5\n',
  'new.npy': encodeNpy([
    [9.5, 5],
    [0.5, 5],
  ]),
  'unnamed.csv': '40.5,10.25\n41.5,12.75\n60.25,30.5\n61.5,33.25\n42.25,11.5\n',
  'named.csv': 'lat,lon\n40.5,10.25\n41.5,12.75\n60.25,30.5\n61.5,33.25\n42.25,11.5\n',
  'pole.csv': 'name,lat,lon\ngap,,1\nfine,5,5\nbeyond,95,10\n',
  'path.txt': 'a b\nb c\nc d\nd e\ne f\n',
  'vectors.jsonl': '{"v":[1,0]}\n{"v":[0,1]}\n',
});
const LINE = 'kmedoids line.csv --drop-incomplete';

describe('exemplars kmedoids', () => {
  it('gives a label to each row of the file, and none to a dropped one', () => {
    const expected = { k: 2, medoids: [2, 5], loss: 4, labels: [0, null, 0, 0, 1, 1, 1] };
    expect(runJson(`${LINE} -k 2`)).toMatchObject(expected);
    expect(runJson(`${LINE} --init 0,2 --stream`)).toMatchObject(expected);
  });

  it('shows the medoids, and the scores of a range', () => {
    const output = runText(`${LINE} -k 2-3 --out labels.csv`);
    expect(output).toMatch(/^ +1 +3 +50.0% +5 +e +11 +5$/m);
    expect(output).toMatch(/^2 .* chosen$/m);
    expect(readFile('labels.csv')).toMatch(/^index,name,cluster,distance\n0,a,0,1\n2,b,0,0\n/);
  });

  it('clusters a graph', () => {
    expect(runJson('kmedoids path.txt --graph -k 2 --out nodes.csv').nodes).toEqual(['b', 'e']);
    expect(readFile('nodes.csv')).toContain('\nd,1,e\n');
  });
});

describe('exemplars apply', () => {
  it('finds the columns of a model by name, by choice or by position', () => {
    runText(`${LINE} -k 2 --save two.json`);
    expect(runText('apply two.json new.csv')).toBe(
      'index,who,cluster,distance\n0,p,1,1.5\n1,q,0,0.5\n',
    );
    for (const file of ['renamed.csv --columns u,v', 'new.csv --columns y,x', 'new.npy']) {
      expect(runJson(`apply two.json ${file}`)).toMatchObject({
        labels: [1, 0],
        distances: [1.5, 0.5],
      });
    }
    expect(run('apply two.json renamed.csv').stderr).toContain('no column "x"');
    expect(run('apply two.json new.csv --out two.json').stderr).toContain('is an input');
  });

  it.each([
    '--columns lat,lon --metric haversine',
    '--columns lon,lat --metric haversine',
    '--columns 2,1 --metric haversine',
    '--columns 2,1 --standardize',
  ])('repeats the fit of a file without a header: %s', (flags) => {
    const { labels, distances } = runJson(`kmedoids unnamed.csv -k 2 ${flags} --save order.json`);
    expect(distances.filter((distance) => distance === 0)).toHaveLength(2);
    const columns = flags.split(' ')[1];
    for (const extra of ['', '--stream', `--columns ${columns}`]) {
      expect(runJson(`apply order.json unnamed.csv ${extra}`)).toMatchObject({ labels, distances });
    }
    if (columns === 'lon,lat') return;
    expect(runJson('apply order.json named.csv')).toMatchObject({ labels, distances });
  });

  it('keeps longitude first for unnamed columns if the fitted file had a header', () => {
    runText('kmedoids named.csv -k 2 --columns lat,lon --metric haversine --save order.json');
    expect(
      runJson('apply order.json -', { input: '11.5,42.25\n10.25,40.5\n12.75,41.5\n' }).distances,
    ).toContain(0);
  });

  it('repeats a fit of archetypes on reordered columns', () => {
    runText('archetypes unnamed.csv -k 2 --columns 2,1 --save order.json --out fit.csv');
    expect(runText('apply order.json unnamed.csv')).toBe(readFile('fit.csv'));
    expect(run('apply order.json -', { input: '1.5,2,3\n4,5.5,6\n' }).stderr).toContain(
      'standard input has 3 columns; expected 2',
    );
  });

  it.each(['', '--stream'])("names the file's row and column in an error %s", (flag) => {
    runText('kmedoids named.csv -k 2 --metric haversine --save sites.json');
    const { stderr } = run(`apply sites.json pole.csv --drop-incomplete ${flag}`);
    expect(stderr).toContain('pole.csv: row 2, column "lat" is 95');
  });

  it('gives mixtures, also of an embedding', () => {
    runText('archetypes vectors.jsonl -k 2 --save ends.json');
    const { mixtures } = runJson('apply ends.json -', { input: '{"n":7,"v":[0.5,0.5]}\n' });
    expect(mixtures).toEqual([[expect.closeTo(0.5, 9), expect.closeTo(0.5, 9)]]);
  });

  it('rejects a file that is no model', () => {
    saveFile('other.json', '{"format":"other"}');
    for (const model of ['line.csv', 'other.json']) {
      expect(run(`apply ${model} new.csv`).stderr).toContain('ERR_INVALID_MODEL');
    }
  });
});

describe('a saved k-medoids model', () => {
  it('is refitted with --init, in its own columns and metric', () => {
    runText(`${LINE} -k 2 --metric manhattan --save topics.json`);
    saveFile('today.csv', 'y,extra,x\n5,7,10\n5,900,11\n5,9,12\n5,7,0\n5,900,1\n5,8,2\n');
    for (const flags of ['--stream', '--report today.html --save topics.json']) {
      expect(runJson(`kmedoids today.csv --init topics.json ${flags}`)).toMatchObject({
        metric: 'manhattan',
        medoids: [4, 1],
        labels: [1, 1, 1, 0, 0, 0],
      });
    }
    expect(runJson('apply topics.json new.csv').labels).toEqual([1, 0]);
    expect(run('kmedoids today.csv --init topics.json --out topics.json').stderr).toContain(
      'is an input',
    );
  });

  it('is refitted on columns that were reordered by position', () => {
    saveFile('pairs.csv', '0.5,9.5\n9.5,0.5\n');
    saveFile('reversed.csv', '9.5,0.5\n0.5,9.5\n');
    runText('kmedoids pairs.csv -k 2 --columns 2,1 --save pairs.json');
    expect(runJson('kmedoids reversed.csv --init pairs.json').medoids).toEqual([1, 0]);
  });

  it('is refitted on a graph', () => {
    saveFile('graph.json', runText('kmedoids path.txt --graph -k 2 --json'));
    saveFile('reversed.txt', 'f e\ne d\nd c\nc b\nb a\n');
    expect(runJson('kmedoids reversed.txt --graph --init graph.json').nodes).toEqual(['b', 'e']);
  });

  it('numbers the rows of its clusters as the file does', () => {
    const [{ medoid, typical }] = runJson(`${LINE} -k 2`).clusters;
    expect([medoid, typical]).toEqual([2, [2, 0, 3]]);
  });

  it('is applied with --max-distance', () => {
    runText(`${LINE} -k 2 --save limit.json`);
    expect(runJson('apply limit.json new.csv --max-distance 1').labels).toEqual([-1, 0]);
  });
});
