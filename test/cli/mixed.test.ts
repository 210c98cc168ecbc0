import { expect, it } from 'vitest';
import { createCli } from './support.js';

const { run, runJson, runText, readFile } = createCli({
  'people.csv':
    'id,age,plan,store\n1,20,free,7\n2,30,free,7\n3,40,free,\n4,60,team,9\n5,NA,team,9\n',
  'new.csv': 'store,plan,age\n8,other,30\n9,team,50\n',
  'gaps.csv': 'a,b\n0,0\n1,\n1,2\n5,5\n',
  'unnamed.csv': '0,0\n1,\n1,2\n5,5\n',
});
const gower = 'people.csv --metric gower --categorical store';

it('finds and prints the medoid of a mixed table', () => {
  // Row 1 is at 0.25 / 3, 0.25 / 2, 2.75 / 3 and 1 from the others.
  expect(runJson(`medoid ${gower}`)).toMatchObject({
    index: 1,
    energy: expect.closeTo(2.125 / 5, 12),
    point: [30, 'free', '7'],
  });
  expect(runText(`medoid ${gower}`)).toMatch(/plan +free/);
  expect(runJson(`medoid ${gower} --column-weights plan=0,store=0`).energy).toBeCloseTo(0.45, 12);
  expect(runJson(`medoid ${gower} --by plan`).groups.map(({ index }) => index)).toEqual([1, 3]);
  expect(runJson(`select ${gower} -k 2`).indices).toEqual([1, 3]);
  const distances = runJson('select people.csv --metric gower --columns plan --radius 0').distances;
  expect(distances).toEqual([0, 0, 0, 0, 0]);
});

it('saves, applies and refits a Gower model', () => {
  const { medoids, labels } = runJson(`kmedoids ${gower} -k 2 --save model.json`);
  expect([medoids, labels]).toEqual([
    [1, 3],
    [0, 0, 0, 1, 1],
  ]);
  expect(JSON.parse(readFile('model.json')).items[0]).toEqual({
    age: 30,
    plan: 'free',
    store: '7',
  });
  const distances = [2 / 3, 0.25 / 3].map((distance) => expect.closeTo(distance, 12));
  expect(runJson('apply model.json new.csv')).toMatchObject({ labels: [0, 1], distances });
  const refit = runJson('kmedoids new.csv --init model.json');
  expect(refit).toMatchObject({ medoids: [0, 1], metricParameters: { ranges: [20, null, null] } });
});

it.each(['gaps.csv', 'unnamed.csv'])('skips the missing cells of %s', (file) => {
  const fit = runJson(`kmedoids ${file} -k 1 --metric manhattan --allow-missing --save gaps.json`);
  expect(fit).toMatchObject({ medoids: [2], loss: 10 });
  expect(runJson(`apply gaps.json ${file}`).distances).toEqual([3, 0, 0, 7]);
  expect(runJson(`kmedoids ${file} --init gaps.json`).loss).toBe(10);
});

it('states that a refit with missing cells inherits --standardize', () => {
  runText('kmedoids gaps.csv -k 1 --allow-missing --standardize --save scaled.json');
  expect(runText('kmedoids gaps.csv --init scaled.json')).toContain('euclidean, standardized');
});

it.each([
  ['medoid gaps.csv --allow-missing --stream', /--stream does not apply with --allow-missing/],
  ['medoid gaps.csv --allow-missing --metric cosine', /--allow-missing does not apply to/],
  ['medoid people.csv --categorical store', /--categorical applies only with --metric gower/],
  [`medoid ${gower} --column-weights age=x`, /--column-weights/],
  ['kmedoids gaps.csv -k 1', /--drop-incomplete.*--allow-missing/],
])('rejects %s', (line, message) => {
  const { status, stderr } = run(line);
  expect([status === 0, stderr]).toEqual([false, expect.stringMatching(message)]);
});
