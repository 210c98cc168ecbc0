import { expect, test } from 'vitest';
import { createCli } from './support.js';

const { runText, runJson, readFile } = createCli({
  'points.csv': 'x\n0\n1\n2\n10\n11\n12\n30\n31\n32\n',
  'roads.csv': 'from,to,length\na,b,2\nb,c,3\nc,d,20\nd,e,4\n',
});

test('--max-gap reports and saves the proof', () => {
  const summary = runText('kmedoids points.csv -k 3 --max-gap 0 --save model.json');
  expect(summary).toContain('This loss is proven optimal.');
  expect(JSON.parse(readFile('model.json'))).toMatchObject({ loss: 6, lowerBound: 6, gap: 0 });
  const result = runJson('kmedoids roads.csv --graph -k 2 --max-gap 0');
  expect(result).toMatchObject({ loss: 9, lowerBound: 9, gap: 0 });
});

test('--time-limit-ms says that it ended the search', () => {
  const summary = runText('kmedoids points.csv -k 3 --max-gap 0 --time-limit-ms 0');
  expect(summary).toMatch(/No loss is below 0: a proven gap of 100%.\n.*at --time-limit-ms/);
});
