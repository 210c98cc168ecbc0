import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parquetMetadata } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { openPoints, readPoints } from '../../lib/io/index.js';
import { sampleNatively } from '../../lib/io/parquet/native.js';
import { readNumericFile } from '../../lib/io/parquet/numeric-file.js';
import { openPart } from '../../lib/io/parquet/part.js';
import { createRandom } from '../support/random.js';
import { createTempDirectory, getLabels, matchError, readContents } from './support.js';

/** Written by pandas, with an index, float32 lists, Zstandard and two row groups. */
const fixture = new URL('fixtures/pandas-zstd.parquet', import.meta.url);
const parquet = (columnData) => Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 700 }));

function writeLists(data) {
  const schema = [
    { name: 'root', num_children: 1 },
    { name: 'v', repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'OPTIONAL', type: 'DOUBLE' },
  ];
  return Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'v', data }], schema }));
}

describe('Parquet', () => {
  it('gives embeddings in float32, with the other columns as labels', async () => {
    const table = await readPoints(fixture);
    expect(table.data).toEqual(Float32Array.of(1, 2.5, 3, 4, -5, 6));
    expect(getLabels(table)).toEqual({
      text: ['a', 'b', 'c'],
      day: ['2024-01-05', '2024-02-06', '2024-03-07'],
      tokens: ['7', '9', '4'],
      __index_level_0__: ['10', '20', '35'],
    });
  });

  it('reports or drops nulls, across row groups', async () => {
    const x = Array.from({ length: 2000 }, (_, i) => (i === 1500 ? null : i / 2));
    const bytes = parquet([
      { name: 'id', data: x.map((_, i) => 2n ** 60n + BigInt(i)), type: 'INT64' },
      { name: 'x', data: x, type: 'DOUBLE' },
    ]);
    const location = matchError('ERR_INCOMPLETE_ROW', /row 1500 .*column "x"/);
    await expect(readContents(bytes)).rejects.toMatchObject(location);
    const table = await readContents(bytes, { dropIncomplete: true });
    expect([[...table.data], table.dropped]).toEqual([x.toSpliced(1500, 1), [1500]]);
    expect(table.labels.id.at(1500)).toBe(`${2n ** 60n + 1501n}`);
  });

  it('can be transposed', async () => {
    const bytes = parquet([
      { name: 'a', data: [1.5, 2.5, 0.5], type: 'DOUBLE' },
      { name: 'b', data: [4.5, 3.5, 9.5], type: 'DOUBLE' },
    ]);
    expect((await readContents(bytes, { transpose: true })).toArray()).toEqual([
      [1.5, 2.5, 0.5],
      [4.5, 3.5, 9.5],
    ]);
  });

  it('is rejected when truncated', async () => {
    const cut = readContents(readFileSync(fixture).subarray(0, 500));
    await expect(cut).rejects.toMatchObject(matchError('ERR_FILE_FORMAT', /Parquet/));
  });

  it('can be cancelled', async () => {
    const stop = new AbortController();
    const path = 'node_modules/vega-datasets/data/flights-3m.parquet';
    setTimeout(() => stop.abort('enough'), 100);
    await expect(readPoints(path, { signal: stop.signal })).rejects.toBe('enough');
  });
});

describe('declared types', () => {
  const pandasTypes = new URL('fixtures/pandas-types.parquet', import.meta.url);

  it('make labels of everything but numbers', async () => {
    const table = await readPoints(pandasTypes);
    expect(table.toArray()).toEqual([
      [1.5, 1.1],
      [2.5, -2.25],
      [4, 0.3],
    ]);
    const labels = Object.values(table.labels).map((label) => [label.name, label.reason, ...label]);
    expect(labels).toEqual([
      ['digits', 'text', '12', '7', '30'],
      ['note', 'text', '[48]', '[3]', '[5]'],
      ['digest', 'binary', '/wE=', '/gI=', '/QM='],
      ['opens', 'a time', '09:30:00', '00:00:01.500', ''],
      ['elapsed', 'a duration', '1 s', '2 s', '60 s'],
      ['month', 'a period', '648', '649', '650'],
      ['grade', 'a category', '5', '3', '5'],
      ['clicks', 'lists of unequal length', '["1"]', '["2","3"]', '["4","5","6"]'],
      [
        'account',
        'integers too long for float64',
        '12345678901234567891',
        '12345678901234567892',
        '-5',
      ],
      ['customer', "pandas' index", '65', '129', '7'],
    ]);
  });

  it('yield to columns that the user names', async () => {
    const table = await readPoints(pandasTypes, {
      columns: ['digits', 'note', 'customer', 'elapsed'],
    });
    expect(table.toArray()).toEqual([
      [12, 48, 65, 1],
      [7, 3, 129, 2],
      [30, 5, 7, 60],
    ]);
  });

  it("include Spark's dense and sparse vectors, and Arrow's durations", async () => {
    const table = await readPoints(new URL('fixtures/arrow-vectors.parquet', import.meta.url));
    expect(table.toArray()).toEqual([
      [1, 2, 3],
      [0, 0, 7],
      [0, 0, 0],
    ]);
    expect(getLabels(table)).toEqual({
      wait: ['1 ms', '2 ms', '3 ms'],
      lag: ['4 ns', '5 ns', '6 ns'],
    });
  });

  it("include Parquet's intervals", async () => {
    const schema = [
      { name: 'root', num_children: 2 },
      { name: 'x', type: 'DOUBLE', repetition_type: 'REQUIRED' },
      {
        name: 'wait',
        type: 'FIXED_LEN_BYTE_ARRAY',
        type_length: 12,
        converted_type: 'INTERVAL',
        repetition_type: 'REQUIRED',
      },
    ];
    const interval = new Uint8Array(Uint32Array.of(1, 3, 1500).buffer);
    const columnData = [
      { name: 'x', data: [1.5] },
      { name: 'wait', data: [interval] },
    ];
    const table = await readContents(Buffer.from(parquetWriteBuffer({ columnData, schema })));
    expect(getLabels(table)).toEqual({ wait: ['P1M3DT1.5S'] });
  });

  it('report an embedding of the wrong length, even if the total length is right', async () => {
    const data = Array.from({ length: 600 }, (_, row) => [row / 2, 1.5, 2.5]);
    data[300].push(data[301].pop());
    const bytes = writeLists(data);
    await expect(readContents(bytes)).rejects.toMatchObject(
      matchError('ERR_INCOMPLETE_ROW', /row 300 /),
    );
    const table = await readContents(bytes, { dropIncomplete: true });
    expect([table.toArray(), table.dropped]).toEqual([data.toSpliced(300, 2), [300, 301]]);
  });

  it('let a damaged column fail the file only if it is used', async () => {
    const bytes = parquet([
      { name: 'x', data: [1.5, 2.5], type: 'DOUBLE' },
      { name: 'y', data: [3.5, 0.5], type: 'DOUBLE' },
      { name: 'text', data: ['a', 'b'], type: 'STRING' },
    ]);
    const { columns } = parquetMetadata(new Uint8Array(bytes).buffer).row_groups[0];
    for (const { meta_data } of columns.slice(1)) {
      bytes.fill(0xff, Number(meta_data.data_page_offset), Number(meta_data.data_page_offset) + 8);
    }
    await expect(readContents(bytes)).rejects.toMatchObject(
      matchError('ERR_FILE_FORMAT', /column "y"/),
    );
    const table = await readContents(bytes, { columns: ['x'] });
    expect([[...table.data], getLabels(table)]).toEqual([[1.5, 2.5], { text: ['', ''] }]);
    expect(table.layout.notes).toEqual([expect.stringContaining('"text" cannot be read')]);
  });
});

describe('a directory of parts', () => {
  const { directory: root } = createTempDirectory();
  const writePart = (x, columnName = 'x') =>
    parquet([{ name: columnName, data: x, type: 'DOUBLE' }]);
  function writeDirectory(name, files) {
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name, path)), { recursive: true });
      writeFileSync(join(root, name, path), contents);
    }
    return join(root, name);
  }

  it('is one table, with its partition keys as labels', async () => {
    const directory = writeDirectory('partitioned', {
      _SUCCESS: '',
      'notes.txt': 'exported',
      '_temporary/part-9.parquet': writePart([99]),
      'year=2023/city=a%2Fb/.part-0.parquet.crc': 'crc',
      'year=2023/city=a%2Fb/part-0.parquet': writePart([]),
      'year=2023/city=a%2Fb/part-1.parquet': writePart([1.5, 2.5]),
      'year=2023/city=a%2Fb/part-2.parquet': '',
      'year=2024/city=__HIVE_DEFAULT_PARTITION__/000000_0': writePart([9]),
    });
    const opened = await openPoints(directory);
    for (const table of [await readPoints(directory), await opened.pick([0, 1, 2])]) {
      expect([...table.data]).toEqual([1.5, 2.5, 9]);
      expect(getLabels(table)).toEqual({
        year: ['2023', '2023', '2024'],
        city: ['a/b', 'a/b', ''],
      });
      expect(table.layout.notes).toEqual([expect.stringContaining('notes.txt')]);
    }
    await opened.close();
    expect((await readPoints(directory, { columns: ['year', 'x'] })).toArray()[2]).toEqual([
      2024, 9,
    ]);
    const output = execFileSync(process.execPath, [
      'dist/cli/main.cjs',
      'medoid',
      directory,
      '--json',
    ]);
    expect(JSON.parse(`${output}`)).toMatchObject({ index: 1, energy: 2.5 });
  });

  it.each([
    [
      { 'a.parquet': writePart([1.5]), 'b.parquet': writePart([2.5], 'y') },
      'ERR_INCOMPLETE_ROW',
      /a\.parquet: row 0 .*"y"/,
    ],
    [
      { 'a.parquet': writePart([1.5]), 'b.parquet': 'PAR1 truncated' },
      'ERR_FILE_FORMAT',
      /b\.parquet/,
    ],
    [{ 'a.parquet': writePart([1.5]), '_delta_log/0.json': '{}' }, 'ERR_FILE_FORMAT', /Delta Lake/],
    [{ 'a.parquet': writePart([]) }, 'ERR_EMPTY', /no rows/],
    [{ 'a.csv': '1,2' }, 'ERR_FILE_ACCESS', /no Parquet files/],
  ])('is rejected, with the cause: %#', async (files, code, message) => {
    const directory = writeDirectory(`${code}-${Object.keys(files).at(-1).length}`, files);
    await expect(readPoints(directory)).rejects.toMatchObject(matchError(code, message));
  });
});

describe('the native decoder', () => {
  /** Written by pyarrow: small pages, dictionary fallback, and one column for each codec. */
  const pagePaths = [1, 2].map((version) =>
    fileURLToPath(new URL(`fixtures/pages-v${version}.parquet`, import.meta.url)),
  );
  const getExpectedCells = (row) => {
    const value = ((row * row) % 101) - 50;
    const list = [value / 4, value + 0.5, 0 - value];
    return {
      snappy: value / 4,
      zstd: value / 2,
      gzip: value,
      brotli: 1000 * value,
      lz4: value / 8,
      none: 3,
      list,
    };
  };
  const openSource = (from) => openPart({ name: 'test', from, partition: new Map() });
  const sampleColumn = async (group, column) =>
    (await sampleNatively(group, column, group.rowCount, {}))?.map((cell) =>
      typeof cell === 'object' ? [...cell] : Number(cell),
    );

  it.each(pagePaths)('decodes every codec and type: %#', async (path) => {
    const expected = Array.from({ length: 200 }, (_, row) => getExpectedCells(row));
    const { columns, groups } = await openSource(path);
    for (const [title, column] of columns) {
      if (['gzip', 'brotli', 'lz4'].includes(title)) continue; // Only hyparquet decodes these.
      const cells = await Promise.all(groups.map((group) => sampleColumn(group, column)));
      expect(cells.flat(), title).toEqual(expected.map((row) => row[title]));
    }
    const table = await readPoints(path, { columns: [...columns.keys()] });
    expect(table.toArray()).toEqual(expected.map((row) => Object.values(row).flat()));
  });

  /** Written by pyarrow with no dictionary, at several levels of compression. */
  const largePagesPath = fileURLToPath(new URL('fixtures/large-pages.parquet', import.meta.url));

  it('decodes Huffman codes, matches and runs, over several blocks', async () => {
    const expected = Array.from({ length: 20_000 }, (_, row) => [
      row % 1000 < 60 ? Math.fround(Math.sqrt(row ** 3 % 1009)) : Math.floor(row / 5000),
      (((row * row) % 257) % 7) * Math.floor(row / 3000) * 1000,
      0,
      Math.floor(row / 500) * (row % 3),
    ]);
    const { data } = await readNumericFile('test', largePagesPath, {});
    expect(data).toEqual(Float64Array.from(expected.flat()));
  });

  it('agrees with the written values, with and without weights', async () => {
    const random = createRandom(5);
    for (const width of [2, 37]) {
      const columns = Array.from({ length: width }, (_, index) => {
        const values = Array.from({ length: 1 + random.nextInt(3000) }, () => random.normal());
        const data = Array.from({ length: 1500 }, () => Math.abs(random.pick(values)));
        return { name: `x${index}`, data, type: 'DOUBLE' };
      });
      const rows = columns[0].data.map((_, row) => columns.map(({ data }) => data[row]));
      expect((await readNumericFile('test', parquet(columns), {})).data).toEqual(
        Float64Array.from(rows.flat()),
      );
      const weighted = await readContents(parquet(columns), { weights: 'x0' });
      expect(weighted.toArray()).toEqual(rows.map((row) => row.slice(1)));
      expect([...weighted.weights]).toEqual(columns[0].data);
    }
  });

  it('never returns a value that is not finite from damaged pages', async () => {
    const random = createRandom(9);
    let rejectedCount = 0;
    for (let round = 0; round < 50 * Number(process.env.EXEMPLARS_ROUNDS ?? 4); round++) {
      const bytes = readFileSync(random.pick([...pagePaths, largePagesPath]));
      const { columns, groups } = await openSource(bytes);
      const column = random.pick([...columns.values()]);
      const metadata = groups[0].chunks[column.firstChunk].meta_data;
      const offset = Number(metadata.dictionary_page_offset ?? metadata.data_page_offset);
      for (let edit = 0; edit < 2; edit++) {
        bytes[offset + random.nextInt(Number(metadata.total_compressed_size))] =
          random.nextInt(256);
      }
      const cells = await sampleNatively(groups[0], column, 150, {});
      const numbers = cells?.flatMap((cell) =>
        typeof cell === 'object' ? [...cell] : Number(cell),
      );
      if (numbers) expect(numbers.every(Number.isFinite)).toBe(true);
      else rejectedCount++;
    }
    expect(rejectedCount).toBeGreaterThan(0);
  });
});
