import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { Graph, medoid } from '../../../lib/index.js';
import { readGraph } from '../../../lib/io/index.js';
import { SAMPLES } from './samples.js';

const directory = mkdtempSync(join(tmpdir(), 'exemplars-'));
afterAll(() => rmSync(directory, { recursive: true }));

function readFixture(contents, options?, name = 'graph.txt') {
  writeFileSync(join(directory, name), contents);
  return readGraph(join(directory, name), options);
}

const EXPECTED_MEDOID = { node: 2, energy: 45.5 / 4 };

describe.each(Object.entries(SAMPLES))('%s', (name, text) => {
  test.each([
    ['as it is', text],
    ['with a byte-order mark and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['with CR and no last line end', text.trim().replaceAll('\n', '\r')],
    ['with empty lines at its end', `${text}\n \n`],
    ['gzipped', gzipSync(text)],
  ])('is read %s', async (_, contents) => {
    expect(await medoid(await readFixture(contents, {}, name))).toMatchObject(EXPECTED_MEDOID);
  });

  test('is read from a stream, byte by byte', async () => {
    const stream = Readable.from([...text].map((character) => Buffer.from(character)));
    const format = name.endsWith('.graph') ? 'metis' : undefined;
    expect(await medoid(await readGraph(stream, { format }))).toMatchObject(EXPECTED_MEDOID);
  });
});

describe('an edge list', () => {
  test.each([
    ['semicolons and decimal commas', 'von;nach;Länge\n1;2;1,5\n2;3;2\n3;4;40\n'],
    ['blanks and decimal commas', '1 2 1,5\n2 3 2,0\n3 4 40,0\n'],
    ['mixed blanks', ' 1\t2  1.5\n2 3\t2\n3\t4 40 \n'],
    ['quotes', '"from","to","cost"\n"1","2","1.5"\n"2","3","2"\n"3","4","40"\n'],
    ['titles and trailing commas', 'Roads,,,\n,,,\nu,v,w,\n1,2,1.5,\n2,3,2,\n3,4,40,\n,,,\n'],
    ["pandas' index", ',a,b,c\n0,1,2,1.5\n1,2,3,2\n2,3,4,40\n'],
    ['keys as numpy writes them', '1.0e+00 2.0e+00 1.5\n2.0 3 2\n3 4.00 40\n'],
    ['a header of two rows', 'Ends,,Values\nfrom,to,km\n1,2,1.5\n2,3,2\n3,4,40\n'],
    [
      'names in a comment',
      '# Cost FromNodeId ToNodeId Note\n1.5\t1\t2\tx\n2\t2\t3\tx\n40\t3\t4\tx\n',
    ],
    ['a repeated header', 'from,to,km\n1,2,1.5\nfrom,to,km\n2,3,2\n3,4,40\n'],
    ['comments among the edges', '%sym\n1 2 1.5\n# 1 4 0\n#old road\n2 3 2\n3 4 40\n'],
    ['chosen columns', 'a,b,toll,km\n1,2,9,1.5\n2,3,9,2\n3,4,9,40\n', { columns: ['a', 1, 'km'] }],
    ['a skipped title', 'Roads\n1 2 1.5\n2 3 2\n3 4 40\n', { skip: 1 }],
    ['UTF-16', Buffer.from('\uFEFF1 2 1.5\n2 3 2\n3 4 40', 'utf16le'), { encoding: 'utf-16le' }],
  ])('is read with %s', async (_, contents, options?) => {
    expect(await medoid(await readFixture(contents, options))).toMatchObject(EXPECTED_MEDOID);
  });

  test.each([
    ['a b\nc a\np c\n', ['a', 'b', 'c', 'p']],
    ['007 7\n7 8\n', ['007', '7', '8']],
    ['9007199254740993 9007199254740992\n', ['9007199254740993', '9007199254740992']],
    ['9007199254740001 5\n', [5, 9007199254740001]],
    ['source,target\nRoute 66,"Main St, 5"\nRoute 66,Elm 2\n', ['Route 66', 'Main St, 5', 'Elm 2']],
    ['#cats,#dogs\n#dogs,pets\n', ['#cats', '#dogs', 'pets']],
    ['1 2 {}\n2 5 {}\n', [1, 2, 5]],
  ])('%j keeps its keys', async (text, nodes) => {
    expect((await readFixture(text)).nodes).toEqual(nodes);
  });

  test('keeps numbers as text on request', async () => {
    expect((await readFixture('2 1\n1 1.0\n1 x\n', { textKeys: true })).nodes).toEqual([
      '2',
      '1',
      '1.0',
      'x',
    ]);
  });
});

test.each([
  ['1 2\n', undefined, false],
  ['1 2\n', true, true],
  ['# Directed graph: votes\n1 2\n', undefined, true],
  ['# Directed graph: votes\n1 2\n', false, false],
  ['a 0 1 5\n', undefined, true],
  ['a 0 1 5\n', false, false],
  ['p tw 2 1\n1 2\n', true, false],
  ['p edge 2 1\ne 1 2\n', undefined, false],
  ['%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n', undefined, true],
])('%j with directed: %s is directed: %s', async (text, directed, expected) => {
  expect((await readFixture(text, { directed })).directed).toBe(expected);
});

test('declared nodes count even where they have no edges', async () => {
  expect((await readFixture('p sp 3 1\na 1 3 1\n')).nodes).toEqual([1, 2, 3]);
  await expect(medoid(await readFixture('3 1\n3\n\n1\n', { format: 'metis' }))).rejects.toThrow(
    '2 components',
  );
});

test('an OR-Library problem takes the last length of a repeated edge', async () => {
  const text = ' 3 3 1\n 1 2 1\n 2 3 1\n 2 1 8\n';
  await expect(readFixture(text)).rejects.toMatchObject({ code: 'ERR_AMBIGUOUS' });
  expect((await medoid(await readFixture(text, { format: 'orLibrary' }))).energy).toBe(3);
  expect((await medoid(await readFixture(text, { header: true }))).energy).toBe(2 / 3);
});

test.each([
  ['', 'ERR_EMPTY', 'is empty'],
  ['c nothing\n', 'ERR_EMPTY', 'graph.txt: has no edges', { format: 'dimacs' }],
  ['# nothing\n', 'ERR_EMPTY', 'no edges'],
  ['1 2\n3\n3 4\n', 'ERR_FILE_FORMAT', 'line 2 is "3"'],
  ['1 2 5\n2 3 5\n3 4\n', 'ERR_FILE_FORMAT', 'line 3'],
  ['1,2\n2,\n3,4\n', 'ERR_FILE_FORMAT', 'line 2'],
  ['1 2 3\n2 3 -1\n', 'ERR_OUT_OF_RANGE', 'line 2: the length is -1'],
  ['1 2 NaN\n2 3 1\n3 4 1\n', 'ERR_NOT_A_NUMBER', 'line 1: the length is "NaN"'],
  ['1 2\n2 oops\n3 4\n', 'ERR_AMBIGUOUS', 'line 2 has the key "oops"'],
  ['1 2 3 4\n5 6 7 8\n', 'ERR_AMBIGUOUS', 'option columns'],
  ['id,parent,w\n1,2,30\n', 'ERR_AMBIGUOUS', 'option columns'],
  ['# FromNodeId ToNodeId Sign\n1 2 1\n', 'ERR_AMBIGUOUS', '"Sign"'],
  ['from,to,flights\n1,2,30\n', 'ERR_AMBIGUOUS', 'Using columns: ["from","to"]'],
  ['from,to,cost,time\n1,2,3,4\n', 'ERR_AMBIGUOUS', 'Using columns: ["from","to"]'],
  ['1\t2\t1,500\n', 'ERR_AMBIGUOUS', 'decimal: '],
  ['p sp 2 2\na 1 2 1\n', 'ERR_FILE_FORMAT', 'declares 2 edges, but the file has 1'],
  ['p sp 2 1\na 1 3 1\n', 'ERR_FILE_FORMAT', 'line 2: a node is 3'],
  ['p sp 4000000000000 1\na 1 2 1\n', 'ERR_FILE_FORMAT', 'far more than 1 edges'],
  ['p sp 2 4000000000000\na 1 2 1\n', 'ERR_FILE_FORMAT', 'truncated'],
  ['p max 2 1\na 1 2 1\n', 'ERR_FILE_FORMAT', 'capacities'],
  ['%%MatrixMarket matrix array real general\n', 'ERR_FILE_FORMAT', 'has no header'],
  ['%%MatrixMarket matrix array real general\n2 2\n0\n1\n', 'ERR_FILE_FORMAT', 'truncated'],
  ['%%MatrixMarket matrix coordinate complex general\n', 'ERR_FILE_FORMAT', 'line 1'],
  ['p edge 2 1\nn 3 1\ne 1 2\n', 'ERR_FILE_FORMAT', 'line 2: a node is 3'],
  ['%%MatrixMarket matrix coordinate real general\n2 3 0\n', 'ERR_FILE_FORMAT', 'as many rows'],
  ['3 2\n2\n3\n1 2\n', 'ERR_FILE_FORMAT', 'both endpoints', { format: 'metis' }],
  ['4000000000000 1\n2\n1\n', 'ERR_FILE_FORMAT', 'truncated', { format: 'metis' }],
  [Buffer.from('a b\nb caf\xe9\n', 'latin1'), 'ERR_FILE_FORMAT', 'line 2 is not UTF-8'],
])('%j is rejected', async (contents, code, message, options?) => {
  await expect(readFixture(contents, options)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});

test('a line of too many fields or characters is rejected', async () => {
  await expect(readFixture('1 '.repeat(2000))).rejects.toThrow('over 1000 columns');
  await expect(readFixture(`1 2\n${'1 '.repeat(2 ** 20)}`)).rejects.toThrow('line 2 is longer');
});

test('an abort after the last line rejects while the nodes are being indexed', async () => {
  const controller = new AbortController();
  const reason = new Error('aborted');
  const ready = vi.spyOn(Graph.prototype, 'ready').mockImplementation(() => {
    setImmediate(() => controller.abort(reason));
    return new Promise(() => {});
  });
  try {
    await expect(readFixture('1 2\n2 3\n', { signal: controller.signal })).rejects.toBe(reason);
    expect(ready).toHaveBeenCalledOnce();
  } finally {
    ready.mockRestore();
  }
});
