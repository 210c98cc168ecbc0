// The checks that run on all rows of a file.
import { describe, expect, it } from 'vitest';
import { openPoints, readPoints } from '../../lib/io/index.js';
import { formatNotes } from '../../lib/io/messages.js';
import { mergeStatistics, StatisticsAccumulator } from '../../lib/io/table/statistics.js';
import { createRandom, createRows } from '../support/random.js';
import {
  createTempDirectory,
  encodeNpy,
  getLabels,
  matchError,
  readContents,
  toChunks,
} from './support.js';

const { saveFile } = createTempDirectory();

/** A column `name` of `getCell(row)`, followed by two columns of small integers. */
function createCsv(name, getCell, rowCount = 300) {
  const rows = Array.from({ length: rowCount }, (_, i) => `${getCell(i)},${i % 7},${(i * i) % 5}`);
  return [...(name === undefined ? [] : [`${name},a,b`]), ...rows].join('\n');
}
const hashRow = (row, range) => (row * row * 7919 + row * 104_729 + 13) % range;

describe('column statistics', () => {
  it.each([1, 2, 3, 4, 7, 8, 9, 17])('match brute force with %i columns', async (width) => {
    const random = createRandom(width);
    const generators = [
      (i) => 3 * i,
      () => random.nextInt(4) - 2,
      () => 1e6 + random.normal(),
      () => 5,
    ];
    for (const Type of [Float64Array, Float32Array]) {
      const data = Type.from(
        createRows(101, width, (i, j) => generators[(j + width) % 4](i)).flat(),
      );
      const accumulator = new StatisticsAccumulator(width);
      for (const [from, to] of [
        [0, 1],
        [1, 60],
        [60, 101],
      ]) {
        await accumulator.addRows(data.subarray(from * width, to * width));
      }
      const parts = [];
      for (const [from, to] of [
        [0, 1],
        [1, 2],
        [2, 60],
        [60, 101],
      ]) {
        const part = new StatisticsAccumulator(width);
        await part.addRows(data.subarray(from * width, to * width));
        parts.push(JSON.parse(JSON.stringify(part.getColumns())));
      }
      for (let column = 0; column < width; column++) {
        const values = [...data].filter((_, index) => index % width === column);
        const distinct = [...new Set(values)].sort((a, b) => a - b);
        const mean = values.reduce((sum, value) => sum + value) / 101;
        const expected = {
          rowCount: 101,
          mean: expect.closeTo(mean, 6),
          variance: expect.closeTo(values.reduce((sum, x) => sum + (x - mean) ** 2, 0) / 101, 6),
          isInteger: values.every(Number.isInteger),
          isIncreasing: values.every((value, row) => row === 0 || value > values[row - 1]),
          min: distinct[0],
          secondMin: distinct[1] ?? Infinity,
          minCount: values.filter((value) => value === distinct[0]).length,
          max: distinct.at(-1),
          secondMax: distinct.at(-2) ?? -Infinity,
          maxCount: values.filter((value) => value === distinct.at(-1)).length,
        };
        expect(accumulator.getColumns()[column]).toEqual(expected);
        expect(parts.reduce(mergeStatistics)[column]).toEqual(expected);
      }
    }
  });

  it('are the same on any number of threads for a block of several jobs', async () => {
    const rowCount = 2 ** 22 + 3;
    const data = new Float32Array(rowCount);
    for (let row = 0; row < rowCount; row++) data[row] = row;
    const results = [];
    for (const threads of [1, 2]) {
      const accumulator = new StatisticsAccumulator(1);
      await accumulator.addRows(data.subarray(0, 1));
      await accumulator.addRows(data.subarray(1, -1), { threads });
      await accumulator.addRows(data.subarray(-1));
      results.push(accumulator.getColumns()[0]);
    }
    expect(results[1]).toEqual(results[0]);
    expect(results[0]).toMatchObject({ rowCount, isIncreasing: true, secondMax: rowCount - 2 });
    expect(results[0].variance / ((rowCount ** 2 - 1) / 12)).toBeCloseTo(1, 8);
  });
});

describe('a dominant column', () => {
  it.each([
    ['dose', (i) => i, 'row numbers'],
    ['Kunde', (i) => 17 + 9 * i + (i % 4), 'an id'],
    ['customer', (i) => hashRow(i, 9001), 'an id'],
    [undefined, (i) => 1001 + hashRow(i, 1_000_003), 'an id'],
    ['area', (i) => 10_001 + hashRow(i, 89_989), 'a code'],
    ['visit day', (i) => 45_000.25 + hashRow(i, 701), 'a date serial'],
    ['visited', (i) => 20_200_101 + 10_000 * (i % 4) + (i % 28), 'a date serial or an id'],
  ])('is rejected if it looks like an identifier: %s', async (name, getCell, role) => {
    const text = createCsv(name, getCell);
    const key = name ?? '1';
    const message = new RegExp(`column "${key}" looks like ${role} and.*labels.*columns`);
    await expect(readContents(text)).rejects.toMatchObject(matchError('ERR_AMBIGUOUS', message));
    await expect(openPoints(toChunks(text))).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS', message),
    );
    expect((await readContents(text, { labels: [key] })).shape).toEqual([300, 2]);
    expect((await readContents(text, { columns: ['1-3'] })).row(1)[0]).toBe(getCell(1));
  });

  it.each([
    ['population', (i) => 1003 + 977 * i],
    ['mass', (i) => 2700 + hashRow(i, 3607)],
    ['revenue', (i) => 10_001 + hashRow(i, 89_989)],
    ['length', (i) => 1000.5 * i],
    ['rises at first', (i) => (i < 200 ? 3 * i + 1 : hashRow(i, 601))],
  ])('is used and reported if it looks like a measurement: %s', async (name, getCell) => {
    const { columns, layout } = await readContents(createCsv(name, getCell));
    expect(columns).toEqual([name, 'a', 'b']);
    expect(layout.dominantColumn).toEqual({ name, share: expect.closeTo(1, 2) });
  });

  it('is rejected if two identifiers share the variance', async () => {
    const rows = createRows(50, 1, (i) => `${hashRow(i, 9001)},${hashRow(i, 8999)},${i % 3}`);
    const reading = readContents(`customer,invoice,v\n${rows.join('\n')}`);
    await expect(reading).rejects.toMatchObject(matchError('ERR_AMBIGUOUS', /looks like an id/));
  });

  it('is rejected in JSON too', async () => {
    const records = createRows(200, 1, (i) => ({ account: hashRow(i, 9001), v: i % 3 })).flat();
    await expect(readContents(JSON.stringify(records))).rejects.toThrow(
      '"account" looks like an id',
    );
  });
});

describe('a named column', () => {
  it('is used if it counts upwards without dominating', async () => {
    const { columns, layout } = await readContents(createCsv('dose', (i) => i, 6));
    expect([columns, layout.notes]).toEqual([
      ['dose', 'a', 'b'],
      [expect.stringContaining('"dose"')],
    ]);
  });

  it('is a label if it is called Class', async () => {
    expect((await readContents(createCsv('Class', (i) => i % 3))).columns).toEqual(['a', 'b']);
  });
});

describe('a date serial that does not dominate', () => {
  const readAs = (name) => {
    const rows = createRows(30, 1, (i) => `${45_000 + hashRow(i, 31)},${hashRow(i, 503)}`);
    return readContents(`${name},v\n${rows.join('\n')}`);
  };

  it.each(['day', 'Month'])('is a label under the name %s', async (name) => {
    const { columns, labels } = await readAs(name);
    expect([columns, labels[name].reason]).toEqual([['v'], 'a date']);
  });

  it.each([
    'n;day;v\na;45.001;1,5\nb;45.020;2,5',
    'n,day,v\na,45001,1.5\nb,45020,2.5\nTotal,90021,4',
    'n,day,v\na,45001,1.5\nTotal,45020,2.5',
  ])('is a label in %j', async (text) => {
    expect((await readContents(text)).toArray()).toEqual([[1.5], [2.5]]);
  });

  it('is used with a note under a less certain name', async () => {
    const { columns, layout } = await readAs('start time');
    expect(columns).toEqual(['start time', 'v']);
    expect(layout.notes).toEqual([expect.stringMatching(/date serial.*labels: \["start time"\]/)]);
    expect(formatNotes(layout, ({ option }) => `--${option}`)[0]).toMatch(/use --labels\.$/);
  });
});

describe('a value that first appears late', () => {
  it.each([
    ['late', (i) => (i < 290 ? '' : 1.5), 'is empty'],
    ['late', (i) => (i < 299 ? 'NA' : 1.5), 'is empty'],
    ['late', (i) => (i < 140 ? 'pending' : i + 0.5), 'holds text'],
    [undefined, (i) => i % 200, 'counts the rows'],
    [undefined, (i) => (i === 250 ? 4 : ''), 'is empty'],
  ])('is rejected: %s, case %#', async (name, getCell, problem) => {
    const text = createCsv(name, getCell);
    const expected = matchError('ERR_AMBIGUOUS', new RegExp(`"${name ?? 1}" ${problem} at first`));
    for (const size of [1e6, 200]) {
      await expect(
        readPoints(toChunks(text, size), { dropIncomplete: true }),
      ).rejects.toMatchObject(expected);
    }
    expect((await readContents(text, { labels: [0] })).shape).toEqual([300, 2]);
    expect((await readContents(text, { columns: [1, 2] })).shape).toEqual([300, 2]);
  });

  it.each([
    ['remarks', (i) => (i < 200 ? '' : i === 250 ? 12 : 'checked')],
    ['title', (i) => (i === 250 ? 1984 : 'Emma')],
    ['order id', (i) => (i < 130 ? `A${i}` : i)],
    [undefined, (i) => (i < 200 ? i : 2 * i)],
  ])('is accepted if the column remains a label: %s', async (name, getCell) => {
    expect((await readContents(createCsv(name, getCell))).shape).toEqual([300, 2]);
  });

  it('is rejected in a later file', async () => {
    const paths = [
      saveFile(
        '1.csv',
        createCsv('late', () => ''),
      ),
      saveFile(
        '2.csv',
        createCsv('late', () => 2),
      ),
    ];
    await expect(openPoints(paths)).rejects.toThrow('"late" is empty at first');
  });
});

describe('a repeated far value', () => {
  const withValue = (value) =>
    createCsv('v', (i) => (i === 150 || i === 280 ? value : 1.5 + (i % 9)));

  it.each([-999, -9999.9, 999, -9, 1e20, -1000])('is rejected or dropped: %d', async (value) => {
    const text = withValue(value);
    await expect(readContents(text)).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS', /"v".*missingValues/),
    );
    await expect(readContents(text, { missingValues: [value] })).rejects.toMatchObject(
      matchError('ERR_INCOMPLETE_ROW', /row 150 .*column "v" is missing/),
    );
    expect(
      (await readContents(text, { missingValues: [value], dropIncomplete: true })).dropped,
    ).toEqual([150, 280]);
    expect((await readContents(text, { missingValues: [] })).row(150)[0]).toBe(value);
    expect((await readContents(text, { columns: ['v'] })).layout.notes).toEqual([
      expect.stringContaining('missingValues'),
    ]);
  });

  it.each([
    ['one outlier', (i) => (i === 9 ? -999 : i % 9)],
    ['two values', (i) => 999 * (i % 2)],
    ['a near value', (i) => Math.min(i, 99) + (i % 2) / 2],
    ['signs', (i) => (i % 3) - 1],
  ])('is not confused with %s', async (_, getCell) => {
    expect((await readContents(createCsv('v', getCell))).shape).toEqual([300, 3]);
  });

  it('is reported for every column, and until all are listed', async () => {
    const text = 'a,b\n1,2\n-99,3\n4,-999\n-99,5\n2,-999\n3,4';
    const advice = 'missingValues: [-99,-999] with dropIncomplete: true';
    const readWith = (missingValues) => readContents(text, { missingValues, dropIncomplete: true });
    await expect(readContents(text)).rejects.toThrow(advice);
    await expect(readWith([-99])).rejects.toThrow(advice);
    expect((await readWith([-99, -999])).dropped).toEqual([1, 2, 3, 4]);
  });

  it('is counted across columns and files', async () => {
    const paths = [
      saveFile('3.csv', 'a,b\n1,2\n-999,3\n4,5'),
      saveFile('4.csv', 'a,b\n1,2\n3,-999\n4,5'),
    ];
    await expect(openPoints(paths)).rejects.toMatchObject(matchError('ERR_AMBIGUOUS', /-999/));
  });
});

describe('missingValues', () => {
  it('keeps labels, weights and indices aligned with the rows', async () => {
    const text = 'n,x,w\na,1,2\nb,,3\nc,-99.0,4\nd,5,-99\ne,refused,1\nf,6,7';
    const options = { missingValues: ['-99', 'refused'], dropIncomplete: true, weights: 'w' };
    for (const size of [1e6, 7]) {
      const result = await readPoints(toChunks(text, size), options);
      expect([[...result.data], [...result.weights], getLabels(result).n, result.dropped]).toEqual([
        [1, 6],
        [2, 7],
        ['a', 'f'],
        [1, 2, 3, 4],
      ]);
    }
  });

  it('makes a column numeric whose cells are mostly the listed word', async () => {
    const options = { missingValues: ['refused'], dropIncomplete: true };
    expect(
      (
        await readContents('x,y\nrefused,1\nrefused,2\n3,4', { ...options, header: true })
      ).toArray(),
    ).toEqual([[3, 4]]);
  });

  it('applies to float32 in a file that is read in passes', async () => {
    const path = saveFile(
      'a.npy',
      encodeNpy(
        [
          [1, 2],
          [-999.9, 3],
        ],
        '<f4',
      ),
    );
    await expect(openPoints(path, { missingValues: [-999.9] })).rejects.toThrow(/row 1 .*-999.9/);
  });
});
