import { expect, test } from 'vitest';
import { createCli } from './support.js';

const TITLES = ['Apollo 13', 'Apollo 18', 'Apolo 13', 'Up, up and away', 'Up, up and awry'];
const TAGS = [['space', 'drama'], ['space'], ['space', 'drama', 'true'], ['comedy'], ['comedy']];
const SERIES = [
  [0, 3, 0, 0, 0],
  [0, 0, 2, 0],
  [0, 0, 0, 1, 0],
];
const films = TITLES.map((title, row) => ({ id: `f${row}`, title, tags: TAGS[row], votes: row }));
const toJsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const toCsv = (formatTags) =>
  ['id,title,tags,votes']
    .concat(
      films.map((film) => `${film.id},"${film.title}","${formatTags(film.tags)}",${film.votes}`),
    )
    .join('\n');

const { run, runJson, runText, readFile, saveFile } = createCli({
  'titles.txt': `${TITLES.join('\r\n')}\r\n\r\n`,
  'titles.csv': `title\n${TITLES.slice(0, 3).join('\n')}\n`,
  'titles.json': JSON.stringify(TITLES),
  'films.jsonl': toJsonLines(films),
  'films.csv': toCsv((tags) => tags.join('|')),
  'python.csv': toCsv((tags) => `['${tags.join("', '")}']`),
  'tags.json': JSON.stringify(TAGS),
  'bits.csv': 'name,a,b,c,d\nv,1,1,0,0\nw,1,0,0,0\nx,1,1,1,0\ny,0,0,0,1\nz,0,0,0,1\n',
  'genes.fasta': '>a\nACGT\nAC\n>b\nACGTAA\n>c\nTCG\nTAA\n',
  'series.jsonl': toJsonLines(SERIES),
  'ragged.csv': SERIES.join('\n'),
  'days.csv': 'day,t0,t1,t2\nmon,0,3,0\ntue,0,0,2\nwed,0,2,0\n',
});

test.each([
  ['titles.txt --metric levenshtein --candidates 0-2 --top 1', 0],
  ['titles.csv --metric levenshtein', 0, 2 / 3],
  ['genes.fasta --metric levenshtein', 1, 2 / 3],
  ['films.jsonl --metric jaccard', 0, (1 / 2 + 1 / 3 + 2) / 5],
  ['films.csv --metric jaccard --columns tags', 0, (1 / 2 + 1 / 3 + 2) / 5],
  ['python.csv --metric jaccard --weights votes', 3, 3 / 10],
  ['tags.json --metric jaccard', 0, (1 / 2 + 1 / 3 + 2) / 5],
  ['bits.csv --metric jaccard', 0, (1 / 2 + 1 / 3 + 2) / 5],
  ['series.jsonl --metric dtw', 1, 2 / 3],
  ['ragged.csv --metric dtw --format lines', 1, 2 / 3],
  ['days.csv --metric dtw --window 0', 2, (1 + Math.sqrt(8)) / 3],
])('medoid %s', (line, index, energy?) => {
  const result = runJson(`medoid ${line}`);
  expect(result.index).toBe(index);
  if (energy) expect(result.energy).toBeCloseTo(energy, 12);
});

test('select writes each line with its exemplar', () => {
  const text = runText('select titles.txt --metric levenshtein --radius 1 --out near.csv');
  expect(text).toContain('Skipped 1 empty line');
  expect(text).not.toContain('Not used');
  expect(readFile('near.csv').trim().split('\n').slice(2)).toEqual([
    '1,Apollo 18,0,1',
    '2,Apolo 13,0,1',
    '3,"Up, up and away",3,0',
    '4,"Up, up and awry",3,1',
  ]);
});

test('a saved model is applied and refitted on its own column', () => {
  const fit = runJson('kmedoids films.csv --metric levenshtein --columns title -k 2 --save m.json');
  expect(fit.items).toEqual(['Apollo 13', 'Up, up and away']);
  expect(runJson('apply m.json films.jsonl').distances).toEqual([0, 1, 1, 0, 1]);
  expect(runJson('apply m.json titles.txt --format lines').labels).toEqual([0, 0, 0, 1, 1]);
  expect(runJson('kmedoids python.csv --init m.json').items).toEqual(fit.items);

  runText('kmedoids days.csv --metric dtw --window 0 -k 1 --save days.json');
  expect(runJson('apply days.json days.csv').distances).toEqual([1, Math.sqrt(8), 0]);
});

test('medoid --by groups the items', () => {
  saveFile('groups.csv', 'city,name\nA,Jon\nA,John\nA,Johny\nB,Eve\n');
  const { groups } = runJson('medoid groups.csv --metric levenshtein --by city');
  expect(groups.map(({ labels }) => labels.name)).toEqual(['John', 'Eve']);
});

test.each([
  ['films.csv --metric levenshtein', 'name one of "title", "tags" in --columns'],
  ['films.csv --metric dtw --columns title', 'row 0 (counting from 0), column "title" is "Apollo'],
  ['titles.json --metric levenshtein --window 2', '--window does not apply'],
  ['titles.txt --format lines', 'applies only with the metric levenshtein'],
])('medoid %s is refused', (line, message) => {
  const { status, stderr } = run(`medoid ${line}`);
  expect(stderr).toContain(message);
  expect(status).not.toBe(0);
});
