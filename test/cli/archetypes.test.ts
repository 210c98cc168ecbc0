import { describe, expect, it } from 'vitest';
import { createCli } from './support.js';

const { runText, runJson, readFile } = createCli({
  'triangle.csv': 'name,x,y\ngap,,1\no,0,0\nright,1,0\nup,0,1\ninside,0.25,0.125\n',
  'skewed.csv': ',weight,who\n5,0,a\n6,0,b\n8,0,c\n9,4,d\n',
  'vectors.jsonl': '{"n":5,"v":[1,2]}\n{"n":6,"v":[3,4]}\n{"n":9,"v":[5,9]}\n',
});
const TRIANGLE = 'archetypes triangle.csv -k 3 --drop-incomplete';

describe('exemplars archetypes', () => {
  it('names the archetypes by their rows in the file', () => {
    const { sources, explainedVariance, columns } = runJson(TRIANGLE);
    expect([sources.map(([{ index }]) => index), columns]).toEqual([
      [1, 2, 3],
      ['x', 'y'],
    ]);
    expect(explainedVariance).toBeCloseTo(1, 6);
    expect(runText(TRIANGLE)).toMatch(/A1 +100.0% +2 +right/);
  });

  it.each(['', '--stream'])("writes each row's mixture %s", (flag) => {
    runText(`${TRIANGLE} ${flag} --out mixtures.json`);
    const [A0, A1, A2] = [0.625, 0.25, 0.125].map((part) => expect.closeTo(part, 4));
    const last = { index: 4, name: 'inside', A0, A1, A2, residual: expect.closeTo(0, 6) };
    expect(JSON.parse(readFile('mixtures.json'))[3]).toEqual(last);
  });

  it('chooses k from a range, and starts from a saved model', () => {
    expect(runText(`${TRIANGLE} -k 1-4 --save model.json`)).toMatch(/^3 +100.0% +chosen$/m);
    expect(runJson('archetypes triangle.csv --drop-incomplete --init model.json').k).toBe(3);
  });
});

describe('exemplars coreset', () => {
  it("writes a file that other commands read, though its names clash with the input's", () => {
    const { indices, weights } = runJson('coreset skewed.csv --size 1000');
    expect(indices).toEqual([0, 1, 2, 3]);
    expect(runText('coreset skewed.csv --size 1000 --out core.csv')).toContain('--weights _weight');
    const { energy, input } = runJson('medoid core.csv --weights _weight');
    expect(input.columns).toEqual(['weight']);
    expect(energy).toBeCloseTo((4 * weights[3]) / weights.reduce((a, b) => a + b), 12);
  });

  it('keeps an embedding in one column', () => {
    const input = runText('coreset vectors.jsonl --size 1000');
    expect(runJson('inspect -', { input }).points.join('|')).toBe('1,2|3,4|5,9');
  });
});
