import { expect, test } from 'vitest';
import { createCli } from './support.js';

const { run, runText, runJson } = createCli({
  'hits.csv': 'name,x,score\na,0,1\nb,1,2\ngap,,7\nc,2,3\nd,10,5\ne,11,4\nf,30,-1\n',
  'path.csv': 'from,to\na,b\nb,c\nc,d\nd,e\n',
});
const HITS = 'select hits.csv --drop-incomplete';

test('lists the exemplars in order, by their indices in the file', () => {
  const line = `${HITS} --columns x -k 3`;
  expect(runJson(line)).toMatchObject({ indices: [3, 6, 4], diagnostics: { iterations: 3 } });
  expect(runText(line)).toMatch(/3 exemplars by coverage \(euclidean\)\n\nrank +index +name/);
  expect(runJson(`${line} --method maxmin --fixed 4`).indices).toEqual([4, 6, 0]);
});

test('--scores names a column that is no part of the points', () => {
  const line = `${HITS} -k 2 --scores score --lambda 0.9`;
  expect(runText(line)).toMatch(/Columns used: x\n.*Scores: score\n.*by mmr/s);
  expect(runText(line)).not.toContain('Weights');
  expect(runText(`${line} --out -`)).toBe('index,name,rank\n4,d,0\n5,e,1\n');
});

test("--radius gives each row's exemplar", () => {
  const line = `${HITS} --radius 2 --scores score`;
  expect(runJson(line)).toMatchObject({
    indices: [4, 3, 6],
    labels: [1, 1, null, 1, 0, 0, 2],
    distances: [2, 1, null, 0, 0, 1, 0],
  });
  expect(runText(`${line} --out -`)).toBe(
    'index,name,exemplar,distance\n0,a,3,2\n1,b,3,1\n3,c,3,0\n4,d,4,0\n5,e,4,1\n6,f,6,0\n',
  );
  expect(runText(line)).toMatch(/rank +size +index.*\n +0 +2 +4.*\n +1 +3 +3/);
});

test('selects the nodes of a graph', () => {
  expect(runJson('select path.csv --graph -k 2 --method maxmin --fixed b').nodes).toEqual([
    'b',
    'e',
  ]);
  expect(runText('select path.csv --graph --radius 1 --out -')).toBe(
    'node,exemplar,distance\na,b,1\nb,b,0\nc,b,1\nd,d,0\ne,d,1\n',
  );
});

test.each([
  ['', '-k or --radius is required'],
  ['-k 2 --radius 1', 'cannot be used with'],
  ['-k 2 --lambda 0.3', '--lambda does not apply without --scores'],
  ['-k 2 --method mmr', '--scores is required'],
  ['-k 2 --scores score --weights x', 'cannot be used with'],
  ['-k 2 --stream', '--stream does not apply'],
])('rejects "%s"', (flags, message) => {
  const { status, stderr } = run(`${HITS} ${flags}`);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
