import { describe, expect, it } from 'vitest';
import { createCli } from './support.js';

const gaps = 'name,a,b\nAl,1,NA\nBo,,2\nCy,4,oops\nDi,5,6\nEd,7\n';
const { run, runText, runJson, readFile } = createCli({
  'gaps.csv': gaps,
  'header.csv': '10,20,30,40\n1,5,2,8\n',
  'far.csv': 'a,b\n1,2\n-999,3\n4,-999\n5,6\n2,3\n',
  'scale.csv': 'p,1.5,3000.5\nq,2.5,1000.5\nr,2,9000.5\n',
  'sites.csv': 'n,lat,lon\na,,1\nb,95,10\nc,3,4\n',
  'wide.csv': 'gene,s1,s2,s3\n,cm,mm,kg\ng1,1,2,9\ng2,3,4,9\n',
});

describe('inspect', () => {
  it.each([['gaps.csv'], ['-']])('shows the missing cells of %s', (file) => {
    const { columns, rows, malformedRows, error } = runJson(`inspect ${file}`, { input: gaps });
    expect(columns).toEqual([
      { name: 'name', kind: 'text', missingCount: 0, textCount: 4 },
      { name: 'a', kind: 'a number', missingCount: 1, textCount: 0 },
      { name: 'b', kind: 'a number', missingCount: 1, textCount: 1 },
    ]);
    expect([rows[1], malformedRows, error.code]).toEqual([
      ['Bo', '', '2'],
      1,
      'ERR_INCOMPLETE_ROW',
    ]);
    expect(error.message).toMatch(file === '-' ? /^standard input: line 2/ : /^gaps.csv: line 2/);
  });

  it('shows an ambiguous table, and the option that settles it', () => {
    expect(runText('inspect header.csv')).toMatch(/--no-header.*\n10 +20 +30 +40\n/s);
    expect(runText('inspect far.csv')).toMatch(/--missing-values=-999.*\n-999 +3\n/s);
  });
});

describe('the flags for reading', () => {
  it('follow the advice about a far value', () => {
    expect(run('medoid far.csv').stderr).toMatch(/--missing-values=-999.*--missing-values none/);
    expect(runJson('medoid far.csv --missing-values=-999 --drop-incomplete').index).toBe(4);
    expect(runJson('medoid far.csv --missing-values none').input.rows).toBe(5);
  });

  it('transpose a table with two header rows', () => {
    expect(runJson('medoid wide.csv --transpose --header-rows 2').labels).toEqual({ sample: 's2' });
  });
});

describe('an error of the API', () => {
  it("names the file's row and column", () => {
    const { stderr } = run('medoid sites.csv --metric haversine --drop-incomplete');
    expect(stderr).toContain('sites.csv: row 1, column "lat" is 95');
  });
});

describe('a dominant column', () => {
  it('is reported unless the columns are standardized', () => {
    expect(runText('medoid scale.csv')).toContain('Column "3" holds 100.0% of the variance');
    expect(run('medoid scale.csv --stream --json').stderr).toContain('Column "3" holds');
    expect(runText('archetypes scale.csv -k 2 --standardize')).not.toContain('holds');
  });

  it('has the same number in a report', () => {
    runText('medoid scale.csv --report page.html');
    expect(readFile('page.html')).toContain('“column 3” holds');
  });
});
