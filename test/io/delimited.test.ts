import { describe, expect, it } from 'vitest';
import { readPoints } from '../../lib/io/index.js';
import { createRandom, createRows } from '../support/random.js';
import {
  createTempDirectory,
  getLabels,
  matchError,
  readContents,
  readRows,
  toChunks,
} from './support.js';

const { saveFile } = createTempDirectory();

const clean = 'name,x,y\nAnna,1.5,1200\nBo,-2,0.25\nCy,3,4000.5\n';
const points = [
  [1.5, 1200],
  [-2, 0.25],
  [3, 4000.5],
];

describe('a table as people save it', () => {
  it.each(
    Object.entries({
      clean,
      'a byte-order mark': `\uFEFF${clean}`,
      'CR LF': clean.replaceAll('\n', '\r\n'),
      CR: clean.replaceAll('\n', '\r'),
      'no last line end': clean.trim(),
      'empty rows': `\n${clean.replaceAll('\n', '\n \n,,\n')}`,
      tabs: clean.replaceAll(',', '\t'),
      bars: clean.replaceAll(',', '|'),
      'aligned by blanks': clean.replaceAll(',', '  \t ').replaceAll('\n', ' \n  '),
      'spaces after commas': clean.replaceAll(',', ', '),
      'every cell quoted': clean.replace(/[^,\n]+/g, '"$&"'),
      'spaces before quotes': clean.replace(/[^,\n]+/g, ' "$&"'),
      'trailing delimiters': clean.replaceAll('\n', ',\n'),
      'decimal commas': clean.replaceAll(',', ';').replaceAll('.', ','),
      'decimal commas and tabs': clean.replaceAll(',', '\t').replaceAll('.', ','),
      'decimal commas and spaces': clean.replaceAll(',', ' ').replaceAll('.', ','),
      'quoted decimal commas': clean.replace(/(\d+)\.(\d+)/g, '"$1,$2"'),
      'thousands commas': 'name,x,y\nAnna,1.5,"1,200"\nBo,-2,0.25\nCy,3,"4,000.5"',
      'thousands points': 'name;x;y\nAnna;1,5;1.200\nBo;-2;0,25\nCy;3;4.000,5',
      'thousands spaces': 'name;x;y\nAnna;1,5;1\u00a0200\nBo;-2;0,25\nCy;3;4\u202f000,5 €',
      'formatted numbers': 'name,x,y\nAnna,+1.5,$1200\nBo,(2),25%\nCy,３,4.0005E3',
      'other minus signs': clean.replace('-2', '−2'),
      'a title': `Sales, 2024\n\n${clean}`,
      'a padded title': `Sales,,\nYear,2024,\n,,\n${clean}`,
      'a title with a stray quote': `"Big" sales\n${clean}`,
      'groups above the names': `,size,\n${clean}`,
      "Excel's sep line": `sep=;\n${clean.replaceAll(',', ';')}`,
      comments: `${'# a, b, c\n'.repeat(300)}${clean.replace('Bo', '# Di, left in 2024\nBo')}`,
      "numpy's commented header": `# ${clean}`,
      'a repeated header': clean.replace('Bo', 'name,x,y\nBo'),
      'a row of totals': `${clean}Total,2.5,5200.75\n`,
      'a Markdown fence': `\`\`\`csv\n${clean}\`\`\`\n`,
    }),
  )("gives the clean file's result: %s", async (_, text) => {
    for (const size of [1e6, 3]) {
      const result = await readPoints(toChunks(text, size));
      expect(result.toArray()).toEqual(points);
      expect(result.columns).toEqual(['x', 'y']);
      expect(getLabels(result)).toEqual({ name: ['Anna', 'Bo', 'Cy'] });
    }
  });

  it('says what it skipped', async () => {
    const { layout } = await readContents(`Sales\n${clean}Total,2.5,5200.75\n`);
    expect(layout.notes).toEqual([
      'Skipped line 1 above the table ("Sales").',
      'Skipped the last row, "Total".',
    ]);
  });

  it('reads another encoding when told, and otherwise names the line', async () => {
    const text = clean.replace('Bo', 'Bö');
    for (const [encoding, bytes, location] of [
      ['windows-1252', Buffer.from(text, 'latin1'), /line 3 is not UTF-8.*encoding: /],
      ['utf-16le', Buffer.from(`\uFEFF${text}`, 'utf16le'), /not UTF-8.*encoding: /],
    ]) {
      await expect(readContents(bytes)).rejects.toMatchObject(
        matchError('ERR_FILE_FORMAT', location),
      );
      expect(getLabels(await readContents(bytes, { encoding })).name).toEqual(['Anna', 'Bö', 'Cy']);
    }
  });
});

describe('the first rows', () => {
  it.each([
    ['1,2,3\n4,5,6', undefined, '1,2,3|4,5,6'],
    ['0,0\n1,0\n0,1\n0.25,0.25', undefined, '0,0|1,0|0,1|0.25,0.25'],
    ['1,2 \n 3,4', undefined, '1,2|3,4'],
    ['My points\n\n1,2\n3,4', undefined, '1,2|3,4'],
    ['7\n0\n1', undefined, '7|0|1'],
    ['price\n7\n0.5', ['price'], '7|0.5'],
    ['net price\n7\n0.5', ['net price'], '7|0.5'],
    ['1,5;2,5\n3;4,25', undefined, '1.5,2.5|3,4.25'],
    ['1,5 2,5\n3,5 4,25', undefined, '1.5,2.5|3.5,4.25'],
    ['a,1,2\nb,3,4', undefined, '1,2|3,4'],
    ['road,v\nRoute 66 101,5\nRoute 10 202,6', ['v'], '5|6'],
    ['tags,v\n1;2;3;4,5\n5;6;7;8,6', ['v'], '5|6'],
    ['0,1,2\n0.5,1.0,2.5\n1.0,0.5,3.5', ['0', '1', '2'], '0.5,1,2.5|1,0.5,3.5'],
    [',0,1\n0,5,7\n1,3,9', ['0', '1'], '5,7|3,9'],
    ['country,1990,2000\nChad,5,7\nPeru,3,9', ['1990', '2000'], '5,7|3,9'],
    ['id,400,410,420,430\n7,1,5,2,8\n9,4,1,6,2', ['400', '410', '420', '430'], '1,5,2,8|4,1,6,2'],
    ['"x" "y"\n"1" 5 7\n"2" 3 9', ['x', 'y'], '5,7|3,9'],
    ['sepal length  petal width\n5 7\n3 9', ['sepal length', 'petal width'], '5,7|3,9'],
    ['x,x,\n5,7,1\n3,9,2', ['x', 'x (2)', 'column 3'], '5,7,1|3,9,2'],
    ['% cover,#\n5.5,1\n3,2', ['% cover'], '5.5|3'],
    ['colour,x\n#ff0000,5\n#00ff00,3', ['x'], '5|3'],
    ['0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0', undefined, '0,1,2,3|1,0,1,2|2,1,0,1|3,2,1,0'],
  ])('distinguish names from data: %j', async (text, columns, rows) => {
    const result = await readContents(text);
    expect([result.columns, result.toArray().join('|')]).toEqual([columns, rows]);
  });

  it.each([
    [
      '0,1\n0.5,0.25\n1.5,2.5',
      /header: true or header: false/,
      { header: true },
      '0.5,0.25|1.5,2.5',
    ],
    ['10,20,30,40\n1,5,2,8', /header: true/, { header: false }, '10,20,30,40|1,5,2,8'],
    ['price\n1,5\n2,25', /decimal: /, { decimal: ',' }, '1.5|2.25'],
    ['a\tb\n1,234\t5\n2,500\t7', /decimal: /, { decimal: '.' }, '1234,5|2500,7'],
    ['a;b\n1.200;5\n950;7', /decimal: /, { decimal: ',' }, '1200,5|950,7'],
    [
      'Sales, by, shop, 1st\n1,5,7\n2,2,9',
      /line 1 has 4 names.*skip: 1/,
      { skip: 1 },
      '1,5,7|2,2,9',
    ],
  ])('are not guessed at where they could mean two things: %j', async (text, hint, fix, rows) => {
    await expect(readContents(text)).rejects.toMatchObject(matchError('ERR_AMBIGUOUS', hint));
    expect((await readRows(text, fix)).join('|')).toBe(rows);
  });
});

describe('an incomplete row', () => {
  it.each([
    ['x,y\n1,2\n3,\n5,6', /line 3, column "y" is empty/, 1],
    ['x,y\n1,2\n\n#N/A,4\n5,6', /line 4, column "x" is missing/, 1],
    ['x,y\n1,2\n3,4 kg\n5,6', /line 3, column "y" is "4 kg"/, 1],
    ['x,y\n1,2\n3,1e999\n5,6', /line 3, column "y"/, 1],
    ['x,y\n1,2\n3,0x10\n5,6', /line 3, column "y"/, 1],
    ['x,y\n1,2\n3,10²\n5,6', /line 3, column "y"/, 1],
    ['n,x,y\n#1,1,2\n#2,3\n#3,5,6', /line 3 has 2 cells/, 1],
    ['x;y\n1,0;2\n3,;4\n5;6', /line 3, column "x" is "3,"/, 1],
    ['x,y\n"1,0",2\n3,4,5\n5,6', /line 3 has 3 cells/, 1],
    ['x,y\n1,2\n3\n5,6', /line 3 has 1 cell; expected 2/, 1],
    ['x,y\n1,2\n3,4,5\n5,6', /line 3 has 3 cells/, 1],
    ['x,y\n4 cm,5 kg\n1,2\n5,6', /line 2 .*column "x" is "4 cm"/, 0],
    ['n,x,y\na,oops,oops\nb,1,2\nc,5,6', /line 2 .*headerRows: 2.*column "x"/, 0],
    ['NA,NA\n1,2\n5,6', /line 1 .*column "1" is missing/, 0],
    ['about 1.5,2000\n1,2\n5,6', /line 1 .*header: true/, 0],
    ['3\n1,2\n5,6', /line 1 .*has 1 cell/, 0],
    ['n,x,y\n"a\r\nb",1,2\nc,,4\nd,5,6', /line 4, column "x"/, 1],
  ])(
    'is an error that names its location, or is dropped on request: %j',
    async (text, location, index) => {
      await expect(readContents(text)).rejects.toMatchObject(
        matchError('ERR_INCOMPLETE_ROW', location),
      );
      await expect(readContents(text)).rejects.toThrow('dropIncomplete: true');
      const result = await readContents(text, { dropIncomplete: true });
      expect([result.toArray().join('|'), result.dropped]).toEqual(['1,2|5,6', [index]]);
      expect([0, 1].map((row) => result.indexInFile(row))).toEqual([1 - index, 2]);
    },
  );

  it('is no error in a column that is not used', async () => {
    expect(await readRows('x,y\n1,\n3,4', { columns: ['x'] })).toEqual([[1], [3]]);
  });

  it('includes one whose decimal mark differs from the rest', async () => {
    const text = `x;y\n${'1,5;2\n'.repeat(300)}2.5;3\n`;
    await expect(readContents(text)).rejects.toMatchObject(
      matchError('ERR_INCOMPLETE_ROW', /line 302/),
    );
  });

  it.each(['n,x\na,1\n"b,2\nc,3\n', 'n,x\na,1\nz,1\n"b,2\nc,3\n"d",4\n'])(
    'never swallows other rows through an unclosed quote: %j',
    async (text) => {
      await expect(readContents(text, { dropIncomplete: true })).rejects.toThrow(
        /line \d has an unclosed/,
      );
    },
  );

  it.each(['', '\n\n', 'x,y\n', '# nothing\n'])('is not needed to reject %j', async (text) => {
    await expect(readContents(text)).rejects.toMatchObject({ code: 'ERR_EMPTY' });
  });
});

describe('a long file', () => {
  it('gives every number exactly as JavaScript reads it', async () => {
    const random = createRandom(1);
    const spell = [
      (x) => `${x}`,
      (x) => x.toFixed(random.nextInt(20)),
      (x) => x.toExponential(random.nextInt(25)),
      (x) => `${x * 10 ** (random.nextInt(620) - 325)}`,
      (x) => `${Math.round(x) || 1}${'0'.repeat(random.nextInt(70))}`,
    ];
    const cells = createRows(4000, 5, (_, j) =>
      spell[j](random.normal() * 10 ** random.nextInt(9)),
    );
    cells.push(['-0', '.5', '5.', '4.9e-324', '1e-400']);
    const expected = cells.map((row) => row.map(Number));
    expect(await readRows(cells.map((row) => row.join()).join('\n'))).toEqual(expected);
    const withCommas = cells.slice(0, -1).map((row) => row.join(';').replaceAll('.', ','));
    expect(await readRows(withCommas.join('\n'))).toEqual(expected.slice(0, -1));
  });

  it.each([1, 2, 3, 4, 5, 6])(
    'is read identically however its bytes arrive (seed %i)',
    async (seed) => {
      const random = createRandom(seed);
      const [delimiter, end] = [[',', ';', '\t'][seed % 3], ['\n', '\r\n'][seed % 2]];
      const word = () => random.pick(['a', 'é', '"', ',', ';', '\n', '7,8\n9,', '\t', '😀', ' ']);
      const rows = createRows(1500, 1, (i) => ({
        label: `<${word()}${word()}${word()}>`,
        point: [random.normal(), random.nextInt(5000)],
        isWhole: i < 5 || random.nextInt(20) > 0,
      })).flat();
      const line = ({ label, point: [x, y], isWhole }) =>
        [x, `"${label.replaceAll('"', '""')}"`, isWhole ? random.pick([y, `$${y}`]) : ''].join(
          delimiter,
        );
      const text = [['x', 'label', 'y'].join(delimiter), ...rows.map(line)].join(end);
      const kept = rows.filter(({ isWhole }) => isWhole);

      for (const size of [1e6, 4096, 97]) {
        const options = { dropIncomplete: true, weights: 'y', threads: seed };
        const result = await readPoints(toChunks(text, size), options);
        expect([...result.data].map((x, i) => [x, result.weights[i]])).toEqual(
          kept.map((r) => r.point),
        );
        expect(getLabels(result).label).toEqual(kept.map(({ label }) => label));
        expect(kept.map((_, i) => rows[result.indexInFile(i)])).toEqual(kept);
      }
    },
  );

  it('may have a label of very many lines', async () => {
    const label = `${'a ""line"",1\n'.repeat(40_000)}.`;
    const result = await readPoints(toChunks(`n,x\n"${label}",1\nb,2\n"${label}",3`, 10_000));
    expect([...result.data, result.labels.n.at(2)]).toEqual([1, 2, 3, label.replaceAll('""', '"')]);
  });

  it.each([0, 40])('is joined in order if its first rows are %i bytes longer', async (padding) => {
    const line = (i) => `${2 * i},${2 * i + 1}${' '.repeat(i < 20_000 ? padding : 0)}\n`;
    const path = saveFile('long.csv', Array.from({ length: 500_000 }, (_, i) => line(i)).join(''));
    // Reads at the same time share their buffers.
    for (const { data } of await Promise.all([readPoints(path), readPoints(path)])) {
      expect([data.length, data.every((value, index) => value === index)]).toEqual([1e6, true]);
    }
  });

  it('rounds numbers that are halfway between two doubles, or nearly', async () => {
    const random = createRandom(2);
    const cells = createRows(3000, 1, () => {
      const decimals = random.nextInt(4);
      const odd = 2n ** 53n + 2n * BigInt(random.nextInt(2 ** 48)) + 1n;
      const digits = `${odd * 5n ** BigInt(decimals) + BigInt(random.nextInt(3) - 1)}`;
      return `${digits.slice(0, digits.length - decimals)}.${digits.slice(digits.length - decimals)}`;
    });
    expect(await readRows(cells.join('\n'))).toEqual(cells.map(([cell]) => [Number(cell)]));
  });

  it.each([10, 100])('reads any number after first rows of numbers below %i', async (limit) => {
    const random = createRandom(limit);
    const rows = createRows(2000, 3, (i) => {
      const magnitude = i < 500 ? limit : 10 ** random.nextInt(6);
      const fraction = i < 500 ? random.nextInt(1e9) / 1e9 : 0;
      return (random.pick([1, -1]) * (magnitude + random.nextInt(9 * magnitude) + fraction)) / 10;
    });
    expect(await readRows(rows.join('\n'), { header: false })).toEqual(rows);
  });

  it.each([
    [',', '.'],
    [';', ','],
    [' ', '.'],
  ])('reads any cell after short numbers, split at "%s"', async (delimiter, decimal) => {
    const random = createRandom(3);
    const createCell = () =>
      random.pick(['', '', '-']) +
      Array.from({ length: 1 + random.nextInt(10) }, () =>
        random.pick([...'0123456789012345678901234567899.....-e/:é']),
      ).join('');
    // A trailing minus is a spreadsheet's sign, and a decimal comma needs a digit after it.
    const cells = Array.from({ length: 6000 }, createCell).filter(
      (cell) => !/-$/.test(cell) && !(decimal === ',' && /\.(e|$)/.test(cell)),
    );
    const rows = [...Array(300).fill('-1.5'), ...cells].map((cell) => [cell, '7', cell]);
    const text = rows.map((row) => row.join(delimiter).replaceAll('.', decimal)).join('\n');
    const expected = rows.map((row) => row.map(Number)).filter(([x]) => Number.isFinite(x));
    const options = { header: false, dropIncomplete: true, columns: [0, 1, 2], delimiter, decimal };
    expect(await readRows(text, options)).toEqual(expected);
  });

  it('is joined in order across many slabs', async () => {
    const count = 300_000;
    const text = Array.from({ length: count }, (_, i) => `${3 * i},${3 * i + 1},${3 * i + 2}\n`);
    const { data } = await readPoints(toChunks(text.join(''), 100_000));
    expect([data.length, data.buffer.byteLength]).toEqual([3 * count, 24 * count]);
    expect(data.every((value, index) => value === index)).toBe(true);
  });
});
