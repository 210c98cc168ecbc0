// Mutates small files at random. Whatever comes of it must be a sound table or an error of ours.
import { describe, expect, it } from 'vitest';
import { splitRecord } from '../../lib/io/delimited/records.js';
import { readPoints } from '../../lib/io/index.js';
import { toList, toNumber } from '../../lib/io/table/cells.js';
import { createRandom } from '../support/random.js';
import { encodeNpy, getLabels, toChunks } from './support.js';

const rounds = 50 * Number(process.env.EXEMPLARS_ROUNDS ?? 4);

const samples = {
  csv: 'name,x,y\n"A, ""a""",1.5,2\nB,-3,4e2\n"C\nc",5,6\nD,7,8\n',
  semicolons: 'Title\n\nid;x;y\r\n1;1,5;1.200,5\r\n2;3;4\r\nTotal;4,5;1204,5\r\n',
  blanks: '# x y\n 1.5  2\n3\t4\n5 "6"\n',
  embeddings: 't,v\na,"[1, 2]"\nb,"[3 4]"\n',
  json: '[{"n":"a\\"","p":{"x":1},"v":[1,2]},\n{"n":"b","p":{"x":2},"v":[3,4]}]',
  lines: '[1,2]\n[3,4.5]\n[5,6]\n',
  wrapped: '{"columns":["x","y"],"data":[[1,2],[3,4]]}',
  npy: encodeNpy(
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
    '>i2',
    { fortran: true },
  ),
};
const tokens = [
  ...'",;\t \n\r#.-e[]{}():\\09\0',
  '""',
  'NaN',
  'null',
  '1e999',
  '\uFEFF',
  'sep=;\n',
];

function mutate(random, sample) {
  let bytes = Buffer.from(sample);
  for (let edits = 1 + random.nextInt(4); edits > 0; edits--) {
    const [index, from] = [random.nextInt(bytes.length + 1), random.nextInt(bytes.length + 1)];
    const insert = random.pick([
      Buffer.alloc(0),
      Buffer.from(random.pick(tokens)),
      Buffer.from(random.pick(tokens)),
      Buffer.of(random.nextInt(256)),
      bytes.subarray(from, from + random.nextInt(20)),
    ]);
    const cut = random.pick([0, 0, 1, 1, insert.length, insert.length, 6, 1000]);
    bytes = Buffer.concat([bytes.subarray(0, index), insert, bytes.subarray(index + cut)]);
  }
  return bytes;
}

async function readOutcome(bytes, size, options) {
  try {
    const table = await readPoints(toChunks(bytes, size), options);
    const isSound = table.data.length > 0 && table.data.every(Number.isFinite);
    return { isSound, rows: table.toArray(), labels: getLabels(table), dropped: table.dropped };
  } catch (error) {
    return { isSound: error.name === 'ExemplarsError' && error.code !== 'ERR_INTERNAL' };
  }
}

async function check(bytes, options, size) {
  const whole = await readOutcome(bytes, bytes.length + 1, options);
  const input = JSON.stringify([bytes.toString('latin1'), options]);
  expect(whole.isSound, input).toBe(true);
  expect(await readOutcome(bytes, size, options), input).toEqual(whole);
}

describe('a mutated file', () => {
  it.each(Object.keys(samples))('never escapes the checks: %s', async (name) => {
    const random = createRandom(Object.keys(samples).indexOf(name));
    const choices = [{}, {}, { header: true }, { header: false }, { weights: 1 }, { skip: 1 }];
    for (let round = 0; round < rounds; round++) {
      const options = { ...random.pick(choices), dropIncomplete: round % 2 === 0 };
      await check(mutate(random, samples[name]), options, 20 + random.nextInt(20));
    }
  });
});

describe('the native parser', () => {
  it.each([
    [',', '.'],
    [';', ','],
    ['\t', '.'],
    [' ', '.'],
  ])('reads a record as the general path does: %j, %j', async (delimiter, decimal) => {
    const random = createRandom(delimiter.charCodeAt(0));
    const sample = ['"a b"', `-1${decimal}5e3`, '"20"', '"[1, 2.5]"'].join(delimiter);
    const lines = Array.from({ length: 20 * rounds }, () => mutate(random, sample).toString())
      // Without these, each line is one row of data.
      .filter((line) => /^"?[a-z]/.test(line) && !/[\r\n]/.test(line))
      .filter((line) => {
        const { cells, quotes } = splitRecord(line, delimiter);
        return !quotes && !cells.some((cell) => cell.startsWith('"'));
      });
    const all = [...Array(130).fill(sample), ...lines];
    const options = { delimiter, decimal, columns: [1, 2, 3], dropIncomplete: true };
    const table = await readPoints(toChunks(all.join('\n')), options);
    expect(table.shape[0] + table.dropped.length).toBe(all.length);
    expect(table.shape[0]).toBeGreaterThan(150);
    for (const [row, point] of table.toArray().entries()) {
      const line = all[table.indexInFile(row)];
      const [label, x, y, list] = splitRecord(line, delimiter).cells;
      const items = Array.from(toList(list) ?? [], (item) => toNumber(item, '.'));
      const expected = [label, toNumber(x, decimal), toNumber(y, decimal), ...items];
      expect([table.labels[1].at(row), ...point], JSON.stringify(line)).toEqual(expected);
    }
  });
});
