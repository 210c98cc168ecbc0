import { existsSync, readdirSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readPoints } from '../../lib/io/index.js';
import { createTempDirectory, encodeNpy, matchError, readContents } from './support.js';

const { directory, saveFile } = createTempDirectory();
const text = 'x,y\n1,2\n3,4\n';

async function* repeatForever(start, piece) {
  yield start;
  const chunk = Buffer.from(piece.repeat(2 ** 20 / piece.length));
  for (;;) yield chunk;
}

describe('a source', () => {
  it('may be a path, a URL, gzip under any name, or a stream of strings', async () => {
    const twoMembers = Buffer.concat([gzipSync(text.slice(0, 6)), gzipSync(text.slice(6))]);
    for (const source of [
      saveFile('a b (é).CSV', text),
      pathToFileURL(saveFile('a.csv.gz', gzipSync(text))),
      saveFile('data', twoMembers),
      new PassThrough({ encoding: 'utf8' }).end(text),
      new Response(text).body,
    ]) {
      expect((await readPoints(source)).toArray().join('|')).toBe('1,2|3,4');
    }
  });

  it.each([
    [`${directory}/none.csv`, 'ERR_FILE_ACCESS', /none.csv: no such file/],
    [directory, 'ERR_FILE_ACCESS', /is a directory/],
    [saveFile('cut.gz', gzipSync(text).subarray(0, 20)), 'ERR_FILE_FORMAT', /damaged gzip/],
    [saveFile('book.xlsx', 'PK\x03\x04\0\0'), 'ERR_FILE_FORMAT', /cannot be read as \.xlsx/],
    ['a\0b', 'ERR_INVALID_INPUT', /source/],
    [Buffer.from(text), 'ERR_INVALID_INPUT', /source/],
    [undefined, 'ERR_INVALID_INPUT', /source/],
  ])('is rejected with the reason (%#)', async (source, code, message) => {
    await expect(readPoints(source)).rejects.toMatchObject(matchError(code, message));
  });

  it('checks its options', async () => {
    await expect(readContents(text, { colums: ['x'] })).rejects.toThrow('did you mean "columns"');
    await expect(readContents(text, { encoding: 'klingon' })).rejects.toThrow('klingon');
    await expect(readContents(text, { delimiter: '"' })).rejects.toThrow('delimiter');
  });

  it('can be cancelled while it stalls', async () => {
    const stalled = new PassThrough();
    stalled.write(text);
    const reading = readPoints(stalled, { signal: AbortSignal.timeout(20) });
    await expect(reading).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  it.runIf(existsSync('/proc/self/fd'))('is closed after success and after failure', async () => {
    const long = `${text}oops,5\n${'1,2\n'.repeat(2 ** 20)}`;
    const files = [
      text,
      long,
      gzipSync(long),
      '[[1],[2',
      encodeNpy([[1]]),
      encodeNpy([[Number.NaN]]),
      'PK\x03\x04',
    ];
    const paths = files.map((contents, index) => saveFile(`file${index}`, contents));
    const readAll = async () => {
      for (const path of paths) await readPoints(path).catch(() => {});
    };
    await readAll();
    const before = readdirSync('/proc/self/fd').length;
    await readAll();
    await expect.poll(() => readdirSync('/proc/self/fd').length).toBeLessThanOrEqual(before);
  });
});

describe('the limits', () => {
  it.each([
    ['an endless line', repeatForever('x\n', '7')],
    ['an endless JSON value', repeatForever('[{"a":"', 'a')],
    ['an unclosed quote', repeatForever('n,x\na,1\nb,2\n"', `${'c'.repeat(1021)},3\n`)],
  ])('reject %s', async (_, source) => {
    await expect(readPoints(source)).rejects.toMatchObject(matchError('ERR_TOO_LARGE', /64 MiB/));
  });

  it.each([
    ['comments', `${'# \n'.repeat(200_000)}x\n1\n`],
    ['escapes', `{"x":1,"a":"NaN${'\\"'.repeat(300_000)}"}`],
    ['nesting', `[{"x":1,"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}]`],
    ['quotes', `${'"a"b'.repeat(200_000)},1\n`],
  ])('allow very many %s', async (_, contents) => {
    expect((await readContents(contents)).toArray()).toEqual([[1]]);
  });

  it('reject over a million columns', async () => {
    const row = '1,'.repeat(1_000_001);
    for (const contents of [
      row,
      `[[${row}1]]`,
      encodeNpy([[1]], '<f8', { shape: '(1, 1000001)' }),
    ]) {
      await expect(readContents(contents)).rejects.toMatchObject(
        matchError('ERR_TOO_LARGE', /1,000,000/),
      );
    }
  });

  it('reject a gzip bomb', async () => {
    const member = gzipSync(`${' '.repeat(2 ** 24)}\n`);
    const bomb = Buffer.concat([gzipSync(text.repeat(99)), ...Array(100).fill(member)]);
    await expect(readContents(bomb)).rejects.toMatchObject(
      matchError('ERR_TOO_LARGE', /500 times/),
    );
  });
});
