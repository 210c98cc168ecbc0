import { describe, expect, it } from 'vitest';
import { medoid } from '../../lib/index.js';
import { readPoints } from '../../lib/io/index.js';
import { getLabels, matchError, readContents } from './support.js';

const vega = (name) => `node_modules/vega-datasets/data/${name}`;
const column = (name, cells) => `${name},v\n${cells.map((cell, i) => `${cell},${i}.5`).join('\n')}`;

describe('the default columns', () => {
  it.each([
    ['id', [7, 3, 9], 'an id'],
    ['customerID', [7, 3, 9], 'an id'],
    ['Order No.', [7, 3, 9], 'an id'],
    ['Unnamed: 0', [0, 1], 'an id'],
    ['', [4, 9, 2], 'an id'],
    ['label', [1, 0, 1], 'an id'],
    ['patient', [1, 2, 3, 4, 5], 'counts the rows'],
    ['date', [45296, 45328, 45100], 'a date'],
    ['area', ['00501', '10001', '90210'], 'codes with leading zeros'],
    ['born', ['2024-01-05', '05.01.2024', '1/5/24'], 'text'],
    ['member', ['TRUE', 'false', 'true'], 'true or false'],
    ['remarks', ['', '', ''], 'empty in the first rows'],
  ])('leave out %j, %j', async (name, cells, reason) => {
    const { columns, layout } = await readContents(column(name, cells));
    expect([columns, layout.labels.map((label) => label.reason)]).toEqual([['v'], [reason]]);
  });

  it.each([
    ['paid', [7, 3, 9]],
    ['humid', [7, 3, 9]],
    ['body mass index', [27, 23, 29]],
    ['index', [1.5, 2.5, 1.25]],
    ['room number', [2, 2, 3]],
    ['x', [0, 1, 2, 3, 4, 5]],
    ['month', ['01', '12', '07']],
  ])('keep %j, %j', async (name, cells) => {
    expect((await readContents(column(name, cells))).columns).toEqual([name, 'v']);
  });

  it('leave out row numbers in a file with no names', async () => {
    const { shape, layout } = await readContents(column('', [1, 2, 3, 4, 5, 6]).slice(3));
    expect([shape, layout.labels[0].reason]).toEqual([[6, 1], 'counts the rows']);
  });

  it('come with a note if the first could be an id', async () => {
    const { layout } = await readContents(column('client', [101, 102, 104, 105, 107]));
    expect(layout.notes).toEqual([expect.stringContaining('"client" only rises')]);
  });

  it('are an embedding alone, where there is one', async () => {
    const table = await readContents('text,tokens,v\n"a, b",7,"[1, 2.5]"\nc,9,"[-3\n 4e0 ]"\n');
    expect([table.columns, table.toArray().join('|')]).toEqual([['v[0]', 'v[1]'], '1,2.5|-3,4']);
    expect(getLabels(table)).toEqual({ text: ['a, b', 'c'], tokens: ['7', '9'] });
  });

  it('are true and false where there is nothing else', async () => {
    expect((await readContents('a,b\ntrue,false\nFALSE,FALSE')).toArray().join('|')).toBe(
      '1,0|0,0',
    );
  });

  it('keep every column of distances', async () => {
    const line = Array.from({ length: 6 }, (_, i) =>
      [0, 1, 2, 3, 4, 5].map((j) => Math.abs(i - j)),
    );
    expect((await readContents(line.join('\n'), { metric: 'precomputed' })).toArray()).toEqual(
      line,
    );
  });

  it('are listed in the error where there are none', async () => {
    const expected = matchError('ERR_NO_COLUMNS', /"id" \(an id\), "name" \(text\)/);
    await expect(readContents('id,name\n1,a\n2,b')).rejects.toMatchObject(expected);
  });
});

describe('chosen columns', () => {
  const text = 'id,Height,w,g\n7,1.5,2,10\n8,2.5,3,20\n';

  it.each([
    [['w', 'id'], '2,7|3,8'],
    [['height'], '1.5|2.5'],
    [[1, 0], '1.5,7|2.5,8'],
    [['2-3'], '1.5,2|2.5,3'],
  ])('are found as %j', async (columns, rows) => {
    expect((await readContents(text, { columns })).toArray().join('|')).toBe(rows);
  });

  it('may be weights and labels', async () => {
    const table = await readContents(text, { weights: 'w', labels: ['g'] });
    expect([table.columns, [...table.data], [...table.weights]]).toEqual([
      ['Height'],
      [1.5, 2.5],
      [2, 3],
    ]);
    expect(getLabels(table)).toEqual({ id: ['7', '8'], g: ['10', '20'] });
  });

  it('may be the items of an embedding, as a model names them', async () => {
    const table = await readContents('n,v\n5,"[1,2]"\n6,"[3,4]"', {
      columns: ['v[0]', 'v[1]', 'n'],
    });
    expect(table.toArray().join('|')).toBe('1,2,5|3,4,6');
  });

  it('name the columns of a file that has no names', async () => {
    expect((await readContents('a,1,2\nb,3,4', { columns: ['x', 'y'] })).columns).toEqual([
      'x',
      'y',
    ]);
  });

  it.each([
    [text, ['heigth'], 'ERR_UNKNOWN_COLUMN', /did you mean "Height"/],
    [text, [4], 'ERR_UNKNOWN_COLUMN', /has 4 columns/],
    [text, ['1-99999999999'], 'ERR_UNKNOWN_COLUMN', /has 4 columns/],
    [text, ['w', 2], 'ERR_INVALID_OPTION', /"w" twice/],
    ['1,2\n3,4', ['x'], 'ERR_UNKNOWN_COLUMN', /no names/],
    ['n,x\na,1', ['n'], 'ERR_INCOMPLETE_ROW', /column "n" is "a"/],
  ])('are rejected: %j, %j', async (contents, columns, code, message) => {
    await expect(readContents(contents, { columns })).rejects.toMatchObject(
      matchError(code, message),
    );
  });
});

describe('with haversine', () => {
  const metric = 'haversine';

  it.each([
    ['lat,lon\n50,8', undefined],
    ['Longitude,Latitude\n8,50', undefined],
    ['people,pickup_lat,pickupLng\n7,50,8', undefined],
    ['lat,lon,z\n50,8,7', ['lat', 'lon']],
    ['lat,east\n50,8', undefined],
    ['8,50', undefined],
  ])('longitude comes first: %j', async (text, columns) => {
    expect((await readContents(text, { metric, columns })).toArray()).toEqual([[8, 50]]);
  });

  it('two pairs of coordinates need a choice', async () => {
    const both = readContents('lat1,lon1,lat2,lon2\n1,2,3,4', { metric });
    await expect(both).rejects.toMatchObject(matchError('ERR_AMBIGUOUS', /option columns/));
  });
});

describe('real tables', () => {
  it.each([
    ['seattle-weather.csv', 1461, 'precipitation,temp_max,temp_min,wind'],
    ['zipcodes.csv', 42049, 'latitude,longitude'],
    ['unemployment.tsv', 3218, 'rate'],
    ['population_engineers_hurricanes.csv', 52, 'population,engineers,hurricanes'],
    ['penguins.json', 342, 'Beak Length (mm),Beak Depth (mm),Flipper Length (mm),Body Mass (g)'],
  ])('%s', async (name, rows, columns) => {
    const table = await readPoints(vega(name), { dropIncomplete: true });
    expect([table.shape[0], table.columns.join()]).toEqual([rows, columns]);
  });

  it('go straight into a call', async () => {
    const airports = await readPoints(vega('airports.csv'), { metric: 'haversine' });
    const { index } = await medoid(airports, { metric: 'haversine' });
    expect(airports.labels.state.at(index)).toBe('MO');
  });
});

describe('the notes', () => {
  const readNotes = async (text, options) => (await readContents(text, options)).layout.notes;

  it('tell when a row of numbers was taken for names', async () => {
    const text = '0,1,2\n5.5,5.1,3.2\n1.1,0.3,7.7\n';
    expect(await readNotes(text)).toEqual([expect.stringMatching(/line 1 .*header: false/)]);
    expect(await readNotes(text, { header: true })).toEqual([]);
    expect(await readNotes(text, { header: false })).toEqual([]);
    expect(await readNotes('country,1990,2000\nPeru,1.5,2.5\nChad,0.5,0.7\n')).toEqual([]);
  });

  it('take no column of distances for an id', async () => {
    const text = '0,1,2\n1,0,1\n2,1,0\n';
    expect(await readNotes(text)).toEqual([expect.stringContaining('only rises')]);
    expect(await readNotes(text, { metric: 'precomputed' })).toEqual([]);
  });
});
