import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createCli } from './support.js';

const stored = readFileSync(new URL('fixtures/standardized-v1.json', import.meta.url), 'utf8');
const { run, runText, runJson } = createCli({
  'v1.json': stored,
  'v2.json': JSON.stringify({ ...JSON.parse(stored), version: 2 }),
  'damaged.json': JSON.stringify({ ...JSON.parse(stored), scale: [1, 0] }),
  'fit.csv': 'x,y\n0,0\n2,200\n',
  'new.csv': 'x,y\n0,120\n2,100\n',
});
const scores = { labels: [0, 1], distances: [expect.closeTo(1.2, 12), expect.closeTo(1, 12)] };

describe('a standardized k-medoids model', () => {
  it('measures new rows in the units of the fit', () => {
    runText('kmedoids fit.csv -k 2 --standardize --save now.json');
    expect(runJson('apply now.json new.csv')).toMatchObject(scores);
  });

  it('opens as version 1 stored it', () => {
    expect(runJson('apply v1.json new.csv')).toMatchObject(scores);
  });

  it('is rejected if newer or damaged', () => {
    expect(run('apply v2.json new.csv').stderr).toContain('ERR_MODEL_VERSION');
    expect(run('apply damaged.json new.csv').stderr).toContain('model.scale[1]');
  });
});
