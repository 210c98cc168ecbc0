// Text formats and arrangements other than one header above plain rows.
import { describe, expect, it } from 'vitest';
import { openPoints, readPoints } from '../../lib/io/index.js';
import { createRandom, createRows } from '../support/random.js';
import {
  createTempDirectory,
  encodeNpy,
  getLabels,
  matchError,
  readContents,
  readRows,
  toChunks,
} from './support.js';

const { saveFile } = createTempDirectory();

describe('a full-width row', () => {
  const words = ['"', '#', 'the', '"a', '%', 'b"', '"', '```', '#', 'total'];

  it.each([' ', '\t', ','])('is data whatever its word is, between %j', async (delimiter) => {
    const listed = words
      .filter((word) => delimiter !== ',' || word !== '"a')
      .slice(0, delimiter === ' ' ? 10 : -1);
    for (const padding of [0, 200]) {
      const expected = [...Array(padding).fill('w'), ...listed];
      const rows = expected.map((_, i) => [i + 0.5, (i % 7) - 0.25]);
      const text = rows.map((row, i) => [expected[i], ...row].join(delimiter)).join('\n');
      const result = await readContents(text);
      expect([getLabels(result)[1], result.toArray()]).toEqual([expected, rows]);
    }
  });

  it.each([
    [
      'site,x,y\n# 1 Quay,1,2\nMill,3,4\n# 2 Pier,5,6\n# closed, since May\n',
      ['# 1 Quay', 'Mill', '# 2 Pier'],
    ],
    ['# 1,1,2\n# 2,3,4\nMill,5,6', ['# 1', '# 2', 'Mill']],
    ['rank,x,y\n# 1,1,2\n# 2,3,4\n# 3,5,6', ['# 1', '# 2', '# 3']],
    ['# depth,10,20\nsite,x,y\na,1,2\nb,3,4\nc,5,6', ['a', 'b', 'c']],
  ])('is data if its label starts with "# ": %j', async (text, names) => {
    const result = await readContents(text);
    expect([Object.values(getLabels(result))[0], result.toArray().join('|')]).toEqual([
      names,
      '1,2|3,4|5,6',
    ]);
  });

  it('is skipped with a note if it is commented out or empty', async () => {
    const result = await readContents('x,y\n1,2\n# 3,4\n,\n5,6');
    expect([result.toArray().join('|'), result.layout.notes]).toEqual([
      '1,2|5,6',
      ['Skipped 1 commented-out row, at line 3.', 'Skipped 1 empty row, at line 4.'],
    ]);
  });

  it.each([
    ['x\n1.5\n""\n2.5', 1],
    ['x\n""\n1.5\n2.5', 0],
    ['""\n1.5\n2.5', 0],
  ])('may be the "" that pandas writes for a missing value: %j', async (text, index) => {
    await expect(readContents(text)).rejects.toMatchObject(
      matchError('ERR_INCOMPLETE_ROW', /is empty/),
    );
    expect((await readContents(text, { dropIncomplete: true })).dropped).toEqual([index]);
  });
});

describe('extra header rows', () => {
  it.each([
    'n,x,y\n,cm,kg',
    'n,x,y\nname,[mm],[mm]',
    'n,x,y\n-,m/s,',
    'n,x,y\nWho,How old are you?,2. How tall?\n"{""Id"":""n""}","{""Id"":""Q1""}","{""Id"":""Q2""}"',
  ])('are not rows of data: %j', async (header) => {
    const result = await readContents(`${header}\na,1,2\nb,5,6`, { dropIncomplete: true });
    expect([result.columns, result.toArray().join('|'), result.dropped]).toEqual([
      ['x', 'y'],
      '1,2|5,6',
      [],
    ]);
    expect(result.layout.notes).toEqual([expect.stringContaining('headerRows')]);
  });

  it('may have a number among many questions', async () => {
    const result = await readContents('a,b,c,d\nAge,Height,Weight,5\n9,2,7,4', {
      dropIncomplete: true,
    });
    expect([result.toArray(), result.dropped]).toEqual([[[9, 2, 7, 4]], []]);
  });

  it('are counted by headerRows', async () => {
    expect(await readRows('x,y\n10,20\n1,2', { headerRows: 2 })).toEqual([[1, 2]]);
    await expect(readContents('x,y\ncm,kg\n1,2', { headerRows: 1 })).rejects.toThrow(
      /line 2.*"cm"/,
    );
    await expect(readContents('x,y\ncm,kg\nA,B\n1,2\n3,4\n5,6', { headerRows: 1 })).rejects.toThrow(
      'headerRows: 3',
    );
  });

  it('exclude a row of words that recur in the data', async () => {
    const text = 'x,y\nrefused,unsure\n1,2\n3,refused\n5,6';
    expect((await readContents(text, { dropIncomplete: true })).dropped).toEqual([0, 2]);
  });
});

describe('word2vec text', () => {
  it.each([
    [['</s>', '"', '#'], 3, /for 3 words\.$/],
    [['7', '2', '11'], 900, /for 900 words, but the file has 3 rows/],
  ])('has a word and a vector in each row: %j', async (words, count, note) => {
    const text = `${count} 2\n${words.map((word, i) => `${word} ${i}.5 -1 \n`).join('')}`;
    const result = await readContents(text, { dropIncomplete: true });
    expect([getLabels(result)[1], result.toArray().join('|'), result.dropped]).toEqual([
      words,
      '0.5,-1|1.5,-1|2.5,-1',
      [],
    ]);
    expect(result.layout.notes).toEqual([expect.stringMatching(note)]);
  });
});

describe('TSPLIB', () => {
  const createFile = (type, end, dimension = 2) =>
    `NAME : two\nCOMMENT : 2 towns, 1 road\nDIMENSION: ${dimension}\nEDGE_WEIGHT_TYPE : ${type}\nNODE_COORD_SECTION\n 1 10.30 2.0e+01\n 2 -4.45 5\n${end}`;

  it.each(['EOF\n', '', 'DEMAND_SECTION\n1 0\n2 9\nEOF'])(
    'gives the coordinates before %j',
    async (end) => {
      for (const size of [1e6, 5]) {
        const result = await readPoints(toChunks(createFile('EUC_2D', end), size));
        expect([result.columns, result.toArray().join('|'), getLabels(result)]).toEqual([
          ['x', 'y'],
          '10.3,20|-4.45,5',
          { node: ['1', '2'] },
        ]);
      }
    },
  );

  it('converts degrees and minutes', async () => {
    const rows = await readRows(createFile('GEO', 'EOF'), { metric: 'haversine' });
    expect(rows).toEqual([
      [20, expect.closeTo(10.5, 9)],
      [5, expect.closeTo(-4.75, 9)],
    ]);
  });

  it('is rejected if nodes are missing', async () => {
    const reading = readContents(createFile('EUC_2D', '', 3), { dropIncomplete: true });
    await expect(reading).rejects.toMatchObject(matchError('ERR_FILE_FORMAT', /DIMENSION is 3/));
  });
});

describe('a format that is not read', () => {
  it.each([
    ['ARFF', '% iris\n@RELATION r\n@ATTRIBUTE c {1,2}\n@DATA\n1,2\n2,3'],
    ['libsvm', '+1 1:0.5 7:2\n-1 3:1'],
    ['GraphML', '<?xml version="1.0"?>\n<graphml>\n</graphml>'],
    ['XML', '<?xml version="1.0"?><a>1 2</a>'],
    ['HTML', '<!DOCTYPE html>\n<p>1</p>'],
    ['GML', 'graph [\n node [\n id 0\n ]\n]'],
    ['Matrix Market', '%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 5'],
    ['TSPLIB EDGE_WEIGHT_SECTION', 'DIMENSION: 2\nEDGE_WEIGHT_SECTION\n0 1\n1 0\nEOF'],
    ['binary word2vec', '2 3\nthe \0\0\x01?\0\0\0@\0\0@@\n'],
  ])('is named: %s', async (format, text) => {
    const expected = matchError('ERR_FILE_FORMAT', new RegExp(`the ${format} format`));
    await expect(readContents(text, { dropIncomplete: true })).rejects.toMatchObject(expected);
  });

  it.each([
    ['2 2', 'readGraph'],
    ['22 2', 'CSV'],
    ['2 22', 'CSV'],
  ])('is offered as a graph only if its matrix is square: %s', async (shape, advice) => {
    const text = `%%MatrixMarket matrix array real general\n%\n${shape}\n1\n2`;
    await expect(readContents(text)).rejects.toThrow(advice);
  });

  it('is not confused with times of day', async () => {
    expect(await readRows('7 10:30 17:45\n9 11:00 12:15')).toEqual([[7], [9]]);
  });
});

describe('one triangle of a distance matrix', () => {
  const metric = 'precomputed';
  const createMatrix = (size) => {
    const random = createRandom(size);
    const points = createRows(
      size,
      1,
      (i) => 1000 * ((i * 7) % 151) + random.nextInt(999) + 0.5,
    ).flat();
    return createRows(size, size, (i, j) => Math.abs(points[i] - points[j]));
  };

  it.each([3, 6, 150])('expands in every arrangement of %i items', async (size) => {
    const matrix = createMatrix(size);
    const names = matrix.map((_, i) => `p${i}`);
    for (let variant = 0; variant < 16; variant++) {
      const [isLower, hasDiagonal, hasNames, isPadded] = [1, 2, 4, 8].map((bit) => variant & bit);
      const isKept = (i, j) => (i === j ? hasDiagonal : i > j === Boolean(isLower));
      const lines = matrix.map((row, i) => {
        const cells = row.map((value, j) => (isKept(i, j) ? value : ''));
        return [
          ...(hasNames ? [names[i]] : []),
          ...cells.filter((cell) => isPadded || cell !== ''),
        ];
      });
      const text = [...(hasNames ? [['', ...names]] : []), ...lines]
        .map((cells) => cells.join(isPadded ? ',' : ' '))
        .join('\r\n');
      const result = await readContents(text, { metric });
      expect([result.toArray(), result.columns], `variant ${variant}`).toEqual([
        matrix,
        hasNames ? names : undefined,
      ]);
    }
  });

  it.each([
    ['R', '  1 2 3\n2 4\n3 5 7\n4 6 8 9', ['1', '2', '3', '4']],
    ['PHYLIP', '4\na\nb 4\nc 5 7\nd 6 8 9', ['a', 'b', 'c', 'd']],
    ['a condensed column', '4\n5\n6\n7\n8\n9', undefined],
    ['a condensed row', '4,5,6,7,8,9', undefined],
    ['JSON', '[4,5,6,7,8,9]', undefined],
    ['.npy', encodeNpy([[4, 5, 6, 7, 8, 9]], '<f4', { shape: '(6,)' }), undefined],
  ])('expands from %s', async (_, contents, names) => {
    const result = await readPoints(toChunks(contents, 5), { metric });
    expect([result.toArray().join('|'), result.columns]).toEqual([
      '0,4,5,6|4,0,7,8|5,7,0,9|6,8,9,0',
      names,
    ]);
  });

  it.each([
    ['4\n5\nNA\n7\n8\n9', { metric }, 'ERR_INCOMPLETE_ROW', /condensed/],
    ['1 2 3 4\n5 6 7\n8 9', { metric }, 'ERR_INCOMPLETE_ROW', /1 row missing/],
    ['1\n0.5 1\n0.2 0.3 1', { metric }, 'ERR_AMBIGUOUS', /similarities/],
    ['0\n4 0\n5 7 0\n6 8 9 0', {}, 'ERR_AMBIGUOUS', /precomputed/],
  ])('is never shortened by dropIncomplete: %j', async (text, options, code, message) => {
    await expect(readContents(text, { ...options, dropIncomplete: true })).rejects.toMatchObject(
      matchError(code, message),
    );
  });

  it('is not assumed for a square matrix with a missing cell', async () => {
    await expect(readContents('0,1,2\n1,0,3\n2,3,', { metric })).rejects.toThrow(
      /line 3.* is empty; expected inf \(unreachable\) or a number$/,
    );
  });
});

describe('transpose', () => {
  const transpose = true;
  const text =
    'gene,about,s1,s2,s3\ng1,first,1,2,3.5\ntissue,,liver,lung,skin\ng2,second,4,5,6\ng3,third,9,7,8\n';

  it('makes rows of the samples, and columns of the features', async () => {
    const result = await readContents(text, { transpose });
    expect([result.columns, result.toArray().join('|'), getLabels(result)]).toEqual([
      ['g1', 'g2', 'g3'],
      '1,4,9|2,5,7|3.5,6,8',
      { tissue: ['liver', 'lung', 'skin'], sample: ['s1', 's2', 's3'] },
    ]);
    expect(result.layout.notes).toEqual(['Did not transpose "about".']);
  });

  it('applies the other options to the result', async () => {
    const options = { transpose, columns: ['g2'], weights: 'g3', missingValues: [5] };
    const result = await readContents(text, { ...options, dropIncomplete: true });
    expect([[...result.data], [...result.weights], result.dropped]).toEqual([[4, 6], [9, 8], [1]]);
    await expect(readContents(text.replace('4,5', '4,'), { transpose })).rejects.toThrow(
      /"s2", column "g2" is empty/,
    );
  });

  it.each([
    ['a.csv', '1,5;2;9\n4;7;6'],
    ['a.json', '[[1.5,2,9],[4,7,6]]'],
    [
      'a.npy',
      encodeNpy([
        [1.5, 2, 9],
        [4, 7, 6],
      ]),
    ],
    [
      'b.npy',
      encodeNpy(
        [
          [1.5, 2, 9],
          [4, 7, 6],
        ],
        '<f4',
        { fortran: true },
      ),
    ],
  ])('reads %s in memory and in passes', async (name, contents) => {
    const path = saveFile(name, contents);
    const opened = await openPoints(path, { transpose });
    for (const result of [await readPoints(path, { transpose }), await opened.pick([0, 1, 2])]) {
      expect(result.toArray().join('|')).toBe('1.5,4|2,7|9,6');
    }
    await opened.close();
  });
});
