import { describe, expect, it } from 'vitest';
import { archetypeSchema } from '../../lib/schema/archetypes.js';
import { coresetSchema } from '../../lib/schema/coreset.js';
import { tableSchema } from '../../lib/schema/files.js';
import { kMedoidsSchema } from '../../lib/schema/kmedoids.js';
import { geometricMedianSchema, medoidSchema } from '../../lib/schema/medoid.js';
import { selectionSchema } from '../../lib/schema/selection.js';
import { createCli } from './support.js';

const { run, runText, runJson } = createCli({
  'a.csv': 'x,y\n1,2\n3,5\n',
  'gap.csv': 'x,y\n1,2\n3,\n',
});

describe('the command line', () => {
  it('lists its commands, each with help of its own', () => {
    const names = Array.from(runText('--help').matchAll(/^ {2}(\w+)/gm), ([, name]) => name);
    expect(names).toEqual(expect.arrayContaining(['medoid', 'archetypes', 'coreset']));
    for (const name of names)
      expect(runText(`${name} --help`)).toContain(`Usage: exemplars ${name}`);
    expect(runText('--version')).toMatch(/^\d+\.\d+\.\d+/);
  });

  it.each([
    ['mediod a.csv', 2, 'Did you mean medoid?'],
    ['medoid', 2, "missing required argument 'FILE'"],
    ['medoid a.csv a.csv', 2, 'Expected 1 argument but got 2'],
    ['medoid a.csv --url=redis://:secret@host', 2, "unknown option '--url=redis://…'"],
    ['redis://:secret@host', 2, "unknown command 'redis://…'"],
    ['medoid a.csv --metrc cosine', 2, 'Did you mean --metric?'],
    ['medoid a.csv --metric cosin', 2, 'did you mean "cosine"'],
    ['medoid a.csv --top --json', 2, '--top needs a value'],
    ['medoid a.csv --top 1.5', 2, 'expected an integer'],
    ['medoid a.csv --directed', 2, 'does not apply without --graph'],
    ['medoid a.csv --epsilon -1', 2, '--epsilon is -1; expected'],
    ['medoid a.csv --format cvs', 2, 'exemplars: --format is "cvs"'],
    ['medoid a.csv --header --no-header', 2, "'--no-header' cannot be used with option '--header'"],
    ['medoid a.csv --graph --standardize', 2, "cannot be used with option '--standardize'"],
    ['medoid a.csv --by x --epsilon 1', 2, "cannot be used with option '--epsilon <E>'"],
    ['medoid a.csv --by x --metric precomputed', 2, '--metric is "precomputed"'],
    ['medoid a.csv --standardize --metric hamming', 2, '--standardize does not apply'],
    ['medoid a.csv --standardize --stream', 2, '--stream does not apply with --standardize'],
    ['kmedoids a.csv -k 2-1', 2, 'expected at least 2'],
    ['coreset a.csv', 2, "required option '--size <M>'"],
    ['archetypes a.csv -k 1 --coreset-method uniform', 2, 'does not apply without --coreset'],
    ['archetypes a.csv', 2, '-k is required'],
    ['archetypes a.csv -k 3', 1, 'the number of rows'],
    ['medoid none.csv', 1, 'none.csv: no such file'],
    ['medoid gap.csv', 1, 'line 3, column "y"'],
  ])('answers "%s" with status %i and one line', (line, status, message) => {
    const result = run(line);
    expect([result.status, result.stdout]).toEqual([status, '']);
    expect(result.stderr).toMatch(/^exemplars: .* \[ERR_\w+\]\n$/);
    expect(result.stderr).toContain(message);
  });

  it('does not print a misplaced password', () => {
    const { status, stderr } = run('medoid a.csv redis://:secret@host');
    expect([status, stderr.includes('secret')]).toEqual([2, false]);
  });

  it.each([
    ['medoid', medoidSchema],
    ['kmedoids', kMedoidsSchema],
    ['select', selectionSchema],
    ['archetypes', archetypeSchema],
    ['coreset', coresetSchema],
    ['median', geometricMedianSchema],
    ['inspect', tableSchema],
  ])('%s has a flag, with its help and default, for each option that has help', (name, schema) => {
    const help = runText(`help ${name}`).replace(/\s+/g, ' ');
    const entries = Object.entries(schema).filter(([, { settings }]) => settings.help);
    expect(entries.length).toBeGreaterThan(1);
    for (const [key, { settings }] of entries) {
      expect(help).toContain(`--${key.replace(/[A-Z]/g, '-$&').toLowerCase()} `);
      expect(help).toContain(settings.help);
      if (settings.defaultValue) expect(help).toContain(`(default: ${settings.defaultValue})`);
    }
  });

  it('takes negative numbers as values, ranges of k, and --no-header', () => {
    const input = '1,2\n-9,3\n4,5\n6,6\n';
    const line = 'kmedoids - -k 1-2 --seed -1 --no-header --missing-values -9 --drop-incomplete';
    expect(runJson(line, { input })).toMatchObject({
      scores: [{ k: 1 }, { k: 2 }],
      input: { rows: 3, dropped: 1 },
    });
  });

  it('shows how a file is read', () => {
    expect(runText('inspect a.csv')).toContain('index  x  y\n    0  1  2\n    1  3  5\n');
  });
});
