// Files as people really have them, with answers from brute force in NumPy and SciPy.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dataDirectory } from '../support/data.js';
import { createCli } from './support.js';

const cwd = dataDirectory && join(dataDirectory, '..', 'cases');
const { run, runJson } = createCli();

describe.runIf(cwd && existsSync(cwd))('sample files (need EXEMPLARS_DATA)', () => {
  it.each([
    ['words-two-quotes.txt', { index: 23, input: { rows: 30 } }, '0.5557'],
    ['words-quote.txt', { index: 23 }, '0.5557'],
    ['words-plain.vec', { index: 23 }, '0.5557'],
    ['hash-label.csv', { index: 1, input: { rows: 5 } }, '3.936'],
    ['counting-feature.csv --columns dose,response', { index: 3 }, '1.7379'],
    ['unnamed-id.data --labels 1', { index: 23 }, '5.557'],
    ['class-column.csv', { index: 23 }, '5.557'],
    ['survey-three-headers.csv', { index: 23 }, '5.557'],
    ['base64-embedding.jsonl --dtype float32', { index: 44 }, '1.2333'],
    ['binary-column.parquet', { index: 44 }, '1.2333'],
    ['bracketed-strings.parquet', { index: 44 }, '1.2333'],
    ['pandas-index.parquet', { index: 44 }, '1.2333'],
    ['duration-column.parquet', { index: 44 }, '1.2333'],
    ['spark-vector.parquet', { index: 44 }, '1.2333'],
    ['coords7.tsp', { index: 2 }, '43.14'],
    ['matrix-upper-zeros.csv --metric precomputed', { index: 2 }, '43.14'],
    ['matrix-condensed.txt --metric precomputed', { index: 2 }, '43.14'],
    ['y-x-coordinates.csv --metric haversine', { input: { columns: ['x', 'y'] } }, '490999'],
    ['nfd-node.csv --graph', { node: 'Zürich', input: { nodes: 5 } }, '0.8'],
    ['two-cost-columns.csv --graph', { input: { columns: { length: 'time' } } }, '2.6'],
    ['bipartite.konect --graph', { input: { nodes: 5 } }, '1.2'],
    ['osmnx-edges.csv --graph', { node: 102, input: { directed: true } }, '207.14'],
  ])('medoid %s', (line, expected, energy) => {
    const result = runJson(`medoid ${line}`, { cwd });
    expect(result).toMatchObject(expected);
    expect(result.energy.toFixed(energy.split('.')[1]?.length)).toBe(energy);
  });

  it.each([
    ['medoid late-key.jsonl', /"y".* missing from line 1\b.*ERR_AMBIGUOUS/],
    ['medoid counting-feature.csv', /"dose".*--columns.*ERR_AMBIGUOUS/],
    ['medoid unnamed-id.data', /"1".*--labels.*ERR_AMBIGUOUS/],
    ['archetypes sentinel.csv -k 3', /--missing-values=-999.*ERR_AMBIGUOUS/],
    ['medoid base64-embedding.jsonl', /"embedding".*base64.*ERR_AMBIGUOUS/],
    ['medoid nominal-class.arff', /ARFF.*ERR_FILE_FORMAT/],
    ['medoid sparse.libsvm --drop-incomplete', /libsvm format.*ERR_FILE_FORMAT/],
    ['medoid roads.graphml --graph', /GraphML.*ERR_FILE_FORMAT/],
  ])('%s is rejected with its cause', (line, message) => {
    const { status, stderr } = run(line, { cwd });
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });

  it.each([
    ['mixed-types.csv --metric gower', 2.3077],
    ['missing-cells.csv --allow-missing', 4.6888],
  ])('kmedoids -k 2 %s has the loss %d', (line, loss) => {
    expect(runJson(`kmedoids -k 2 ${line}`, { cwd }).loss).toBeCloseTo(loss, 4);
  });

  it('inspect counts missing cells', () => {
    const { columns } = runJson('inspect missing-cells.csv', { cwd });
    expect(columns.map(({ missingCount }) => missingCount)).toEqual([2, 2, 2]);
  });
});
