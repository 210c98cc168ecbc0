import { describe, expect, it } from 'vitest';
import { plantArchetypes } from '../algorithms/archetypes/oracle.js';
import { formatCsv } from '../io/stream/files.js';
import { createCli } from './support.js';

// The first row is incomplete, so the outlier has the index 101 in the file and 100 in the fit.
const rows = [['', 1, 2, 3], ...plantArchetypes(100, 4, 3, 0.05).rows, [90, -90, 90, 0]];
const { run, runText, runJson, readFile } = createCli({ 'rows.csv': formatCsv([...'abcd'], rows) });
const FILE = 'rows.csv --drop-incomplete';

describe('exemplars archetypes', () => {
  it('prints percentiles and notes, and saves a note by its row in the file', () => {
    const text = runText(`archetypes ${FILE} -k 4 --save model.json`);
    expect(text).toMatch(/^percentile +A0 +A1 +A2 +A3\na( +\d+\.\d){4}$/m);
    expect(text).toContain('A3 (index 101): It rests on one outlying row');
    expect(JSON.parse(readFile('model.json')).notes).toMatchObject([{ archetype: 3, index: 101 }]);
  });

  it('prints the outliers, the stability and the reason for k', () => {
    const command = `archetypes ${FILE} -k 2-5 --robust --bootstrap 5 --method archetypoids`;
    const text = runText(command);
    expect(text).toMatch(/^3 archetypoids explain/m);
    expect(text).toContain('Outliers, by index: 101\n');
    expect(text).toMatch(/^displacement( +0\.\d\d){3}$/m);
    expect(text).toContain('k = 3 is the clearest elbow from 2 to 5');
    expect(runJson(command)).toMatchObject({ method: 'archetypoids', outliers: [101] });
  });

  it('refits with the flags of the model of --init', () => {
    const flags = '--robust --standardize --method archetypoids';
    const { method, scale, outliers } = runJson(
      `archetypes ${FILE} -k 3 ${flags} --save init.json`,
    );
    const refit = runJson(`archetypes ${FILE} --init init.json`);
    expect(refit).toMatchObject({ method, scale, outliers });
    const { stderr } = run(`archetypes ${FILE} --init init.json --stream`);
    expect(stderr).toContain('--stream does not apply with --robust');
  });

  it('rejects --robust with --stream', () => {
    const { status, stderr } = run(`archetypes ${FILE} -k 3 --robust --stream`);
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining('--stream does not apply with --robust'),
    ]);
  });
});

describe('exemplars kmedoids', () => {
  it('gives the reason for k', () => {
    const { kReason, hasStructure } = runJson(`kmedoids ${FILE} -k 2-4`);
    expect(hasStructure).toBeTypeOf('boolean');
    expect(runText(`kmedoids ${FILE} -k 2-4`)).toContain(kReason);
  });
});
