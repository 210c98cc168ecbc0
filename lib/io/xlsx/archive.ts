// Unzips a workbook within the limits. read-excel-file itself has none.
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { zipSync } from 'fflate';
import { type Entry, fromBuffer, type Options, type ZipFile } from 'yauzl';
import { formatInteger } from '../../display.js';
import { ExemplarsError } from '../../errors.js';

/** docs/files.md states these. The XML of a numeric cell takes about 40 bytes. */
const MAX_XML_MIB = 256;
const MAX_CELLS = 50_000_000;
/** Excel's own limit. */
const MAX_ROWS = 2 ** 20;

/** The start tag of a row or cell: its column letters, its row number, and "/" if it is empty. */
const ADDRESS =
  /<(?:\w{1,20}:)?(?:row|c)\s[^<>]{0,200}?\br=["']([A-Z]*)(\d+)["'][^<>]{0,400}?(\/?)>/g;

/** The workbook's XML files, checked, as an uncompressed zip archive. */
export async function repackWorkbook(name: string, bytes: Buffer): Promise<Uint8Array> {
  const zip = await promisify<Buffer, Options, ZipFile>(fromBuffer)(bytes, {});
  const entries = await new Promise<Entry[]>((resolve, reject) => {
    const list: Entry[] = [];
    zip
      .on('entry', (entry) => list.push(entry))
      .on('end', () => resolve(list))
      .on('error', reject);
  });
  assertIsWorkbook(
    name,
    entries.map(({ fileName }) => fileName),
  );
  const xmlEntries = entries.filter(({ fileName }) => /^xl\/.*\.xml(\.rels)?$/.test(fileName));
  const xmlBytes = xmlEntries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  if (xmlBytes > MAX_XML_MIB * 2 ** 20) throw createLimitError(name, `${MAX_XML_MIB} MiB of XML`);

  const files: Record<string, Uint8Array> = {};
  let cellCount = 0;
  for (const entry of xmlEntries) {
    // yauzl fails an entry as soon as it exceeds its declared size.
    const stream = await promisify<Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip))(
      entry,
    );
    const xml = (await buffer(stream)).toString('latin1');
    cellCount += countCells(name, xml);
    if (cellCount > MAX_CELLS) throw createLimitError(name, `${formatInteger(MAX_CELLS)} cells`);
    // read-excel-file turns #N/A into an empty cell, so a row of errors would pass for an empty row.
    files[entry.fileName] = Buffer.from(
      xml.replace(/(<c [^<>]{0,200}\bt=)"e"/g, '$1"str"'),
      'latin1',
    );
  }
  return zipSync(files, { level: 0 });
}

function assertIsWorkbook(name: string, paths: readonly string[]): void {
  if (paths.includes('xl/workbook.xml')) return;
  let description = 'a zip archive with no .xlsx workbook; extract the table from it';
  if (paths.includes('xl/workbook.bin')) description = 'an .xlsb workbook; save it as .xlsx or CSV';
  else if (paths.includes('content.xml'))
    description = 'an OpenDocument file, such as .ods; save it as .xlsx or CSV';
  else if (paths[0]?.endsWith('.npy')) description = 'an .npz archive; save the array as .npy';
  throw new ExemplarsError('ERR_FILE_FORMAT', `${name}: is ${description}`);
}

/** The cells from A1 to the last row and column with a value, all of which the library allocates. */
function countCells(name: string, xml: string): number {
  let [rowCount, columnCount] = [0, 0];
  for (const [, letters, digits, emptyMark] of xml.matchAll(ADDRESS)) {
    if (Number(digits) > MAX_ROWS) throw createLimitError(name, `${formatInteger(MAX_ROWS)} rows`);
    if (emptyMark || !letters) continue;
    let column = 0;
    for (const letter of letters) column = 26 * column + Number.parseInt(letter, 36) - 9;
    rowCount = Math.max(rowCount, Number(digits));
    columnCount = Math.max(columnCount, column);
  }
  return rowCount * columnCount;
}

function createLimitError(name: string, limit: string): ExemplarsError {
  const message = `${name}: exceeds the limit of ${limit} for .xlsx; save the worksheet as CSV`;
  return new ExemplarsError('ERR_TOO_LARGE', message);
}
