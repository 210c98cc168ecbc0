import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { readPoints } from '../../lib/io/index.js';
import { getLabels, matchError, readContents, readRows } from './support.js';

const zipTexts = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])),
    ),
  );

function writeCell(cell, address) {
  if (typeof cell === 'number') return `<c r="${address}"><v>${cell}</v></c>`;
  if (cell.startsWith('#')) return `<c r="${address}" t="e"><v>${cell}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
}

/** Each worksheet is an array of rows, or the XML of its rows. */
function writeWorkbook(worksheets) {
  const files = {};
  let [sheets, relations] = ['', ''];
  for (const [index, [name, rows]] of Object.entries(worksheets).entries()) {
    const writeRow = (cells, row) =>
      `<row r="${row + 1}">${cells.map((cell, column) => writeCell(cell, `${'ABC'[column]}${row + 1}`)).join('')}</row>`;
    const xml = typeof rows === 'string' ? rows : rows.map(writeRow).join('');
    files[`xl/worksheets/sheet${index}.xml`] =
      `<worksheet><sheetData>${xml}</sheetData></worksheet>`;
    sheets += `<sheet name="${name}" sheetId="${index + 1}" r:id="rId${index}"/>`;
    relations += `<Relationship Id="rId${index}" Target="worksheets/sheet${index}.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/>`;
  }
  return zipTexts({
    ...files,
    'xl/workbook.xml': `<workbook><sheets>${sheets}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${relations}</Relationships>`,
  });
}

/** Overwrites the first entry's uncompressed size in the central directory. */
function withDeclaredSize(archive, size) {
  archive.writeUInt32LE(size, archive.indexOf('PK\x01\x02') + 24);
  return archive;
}

describe('.xlsx', () => {
  it("gives the clean CSV file's result", async () => {
    // Written by openpyxl, with a cover sheet, a title, an empty row and column, numbers stored as
    // text, dates and a row of totals.
    const table = await readPoints(new URL('fixtures/report.xlsx', import.meta.url));
    const clean = await readContents(
      'store,opened,units,price\n"North, ""A""",2024-01-05,3,1.5\nSouth,2024-02-06,4,0.25\nEast,2024-03-07,8,2\n',
    );
    expect(table.toArray()).toEqual([
      [3, 1.5],
      [4, 0.25],
      [8, 2],
    ]);
    expect([table.columns, getLabels(table)]).toEqual([clean.columns, getLabels(clean)]);
    expect(table.layout.notes.join()).toMatch(/worksheet "Sales".*Sales by store.*Total/);
  });

  it('does not choose among worksheets of data', async () => {
    const bytes = writeWorkbook({ First: [['x'], [1.5], [2]], Second: [['x'], [7], [0.5]] });
    await expect(readContents(bytes)).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS', /"First", "Second".*option sheet/),
    );
    expect(await readRows(bytes, { sheet: 'second' })).toEqual([[7], [0.5]]);
    await expect(readContents(bytes, { sheet: 'Third' })).rejects.toMatchObject(
      matchError('ERR_INVALID_OPTION', /"First", "Second"/),
    );
  });

  it('keeps numeric cells exact beside text with a decimal comma', async () => {
    const bytes = writeWorkbook({
      Data: [
        ['x', 'y'],
        [1.234, '1,5'],
        [1e-7, 2],
      ],
    });
    expect(await readRows(bytes)).toEqual([
      [1.234, 1.5],
      [1e-7, 2],
    ]);
    const ambiguous = writeWorkbook({
      Data: [
        ['x', 'y'],
        [1.234, '1,500'],
        [3, 2],
      ],
    });
    await expect(readContents(ambiguous)).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS', /decimal: /),
    );
  });

  it('reports a row of errors by its number in the worksheet', async () => {
    const bytes = writeWorkbook({ Data: [['x', 'y'], [1.5, 2], [], ['#N/A', '#DIV/0!'], [3, 1]] });
    await expect(readContents(bytes)).rejects.toMatchObject(
      matchError('ERR_INCOMPLETE_ROW', /line 4.*#N\/A/),
    );
  });

  it('reads a worksheet of several chunks', async () => {
    const rows = Array.from({ length: 12_000 }, (_, row) => [
      row / 8,
      Math.sin(row),
      (row % 7) + 0.5,
    ]);
    expect(await readRows(writeWorkbook({ Data: [['x', 'y', 'z'], ...rows] }))).toEqual(rows);
  });

  it.each([
    [
      'too much XML',
      () => withDeclaredSize(writeWorkbook({ Data: [[1]] }), 2 ** 30),
      'ERR_TOO_LARGE',
      /256 MiB/,
    ],
    [
      'an understated size',
      () => withDeclaredSize(writeWorkbook({ Data: ' '.repeat(1e5) }), 99),
      'ERR_FILE_FORMAT',
      /too many bytes/,
    ],
    [
      'a distant cell',
      () => writeWorkbook({ Data: `<row r="999999">${writeCell(1, 'XFD999999')}</row>` }),
      'ERR_TOO_LARGE',
      /cells/,
    ],
    [
      'a distant row',
      () => writeWorkbook({ Data: '<row r="2000000000"/>' }),
      'ERR_TOO_LARGE',
      /rows/,
    ],
    ['no cells', () => writeWorkbook({ Data: [] }), 'ERR_EMPTY', /no rows/],
    ['.ods', () => zipTexts({ mimetype: '', 'content.xml': '' }), 'ERR_FILE_FORMAT', /\.ods/],
    ['.xlsb', () => zipTexts({ 'xl/workbook.bin': '' }), 'ERR_FILE_FORMAT', /\.xlsb/],
    ['.npz', () => zipTexts({ 'a.npy': '' }), 'ERR_FILE_FORMAT', /\.npz/],
    ['.xls', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'ERR_FILE_FORMAT', /\.xls workbook/],
  ])('rejects %s', async (_, createFile, code, message) => {
    await expect(readContents(createFile())).rejects.toMatchObject(matchError(code, message));
  });
});
