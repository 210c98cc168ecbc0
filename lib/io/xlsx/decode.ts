// Turns one worksheet into CSV. This runs in worker.ts.

import { readFile } from 'node:fs/promises';
import Papa from 'papaparse';
import readWorkbook from 'read-excel-file/universal';
import { formatTruncatedList } from '../../display.js';
import { ExemplarsError } from '../../errors.js';
import { referToOption } from '../messages.js';
import { type Decimal, isNumeric, toLabel } from '../table/cells.js';
import { findDecimal, isNumericList } from '../table/fields.js';
import type { DecodeRequest } from '../worker-thread.js';
import { repackWorkbook } from './archive.js';

/** Whole rows of CSV, with what is the same for all rows. */
export interface CsvChunk {
  text: string;
  decimal: Decimal;
  note?: string;
}

interface Worksheet {
  sheet: string;
  data: unknown[][];
}

const CHUNK_CELLS = 2 ** 15;
/** The rows whose text cells decide the decimal mark. */
const SAMPLE_ROWS = 128;

export async function* decodeXlsx({
  name,
  from,
  options,
}: DecodeRequest): AsyncGenerator<CsvChunk, void> {
  const bytes = typeof from === 'string' ? await readFile(from) : Buffer.from(from);
  const archive = await repackWorkbook(name, bytes);
  const worksheets: Worksheet[] = await readWorkbook(archive.buffer as ArrayBuffer);
  options.onBytes?.(bytes.length, bytes.length);
  const { sheet, data } = selectWorksheet(name, worksheets, options.sheet);
  const isAutomatic = worksheets.length > 1 && options.sheet === undefined;
  const note = isAutomatic
    ? `Read the worksheet "${sheet}"; the others hold no numbers.`
    : undefined;

  const columns = [...(data[0] ?? []).keys()];
  const firstColumn = columns.findIndex((column) => data.some((row) => row[column] !== null));
  // Numeric cells are written with the decimal mark of the numbers that are stored as text.
  const decimal = options.decimal ?? findDecimal(name, data.slice(0, SAMPLE_ROWS), columns);
  const formatCell = (cell: unknown): string =>
    typeof cell === 'number' ? `${cell}`.replace('.', decimal) : toLabel(cell);
  const chunkRowCount = Math.ceil(CHUNK_CELLS / columns.length);
  for (let start = 0; start < data.length; start += chunkRowCount) {
    const rows = data
      .slice(start, start + chunkRowCount)
      .map((row) => row.slice(firstColumn).map(formatCell));
    yield { text: `${Papa.unparse(rows, { newline: '\n' })}\n`, decimal, note };
  }
}

function selectWorksheet(name: string, worksheets: Worksheet[], sheetName?: string): Worksheet {
  const listNames = (list: Worksheet[]): string =>
    formatTruncatedList(
      list.map(({ sheet }) => `"${sheet}"`),
      20,
    );
  if (sheetName !== undefined) {
    // Excel itself ignores letter case in these names.
    const match = worksheets.find(({ sheet }) => sheet.toLowerCase() === sheetName.toLowerCase());
    if (match) return match;
    const message = `${name} has no worksheet "${sheetName}"; it has ${listNames(worksheets)}`;
    throw new ExemplarsError('ERR_INVALID_OPTION', message);
  }
  const isData = (cell: unknown): boolean => isNumeric(cell) || isNumericList(cell);
  const numeric = worksheets.filter(({ data }) => data.some((row) => row.some(isData)));
  const candidates =
    numeric.length > 0 ? numeric : worksheets.filter(({ data }) => data.length > 0);
  if (candidates.length <= 1) return candidates[0] ?? { sheet: '', data: [] };
  throw new ExemplarsError('ERR_AMBIGUOUS', [
    `${name}: the worksheets ${listNames(candidates)} hold data; choose one with `,
    referToOption('sheet'),
  ]);
}
