// `--out`: records as CSV, TSV, JSON or JSON Lines.
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import type * as Papa from 'papaparse';
import { BOOLEAN_PROPERTY, NUMERIC_PROPERTY } from '../../io/table/layout.js';
import { createUsageError } from '../errors.js';
import { createPositionGetter, isGeoJsonPath, type PositionGetter } from '../input/coordinates.js';
import type { Rows } from '../input/table.js';

export type Cell = string | number | boolean | number[];
export type RecordColumn = [name: string, getCell: (row: number) => Cell];

/** A streamed input gives many batches, each with the same columns. */
export interface RecordBatch {
  rowCount: number;
  columns: RecordColumn[];
  /** Each row's longitude and latitude, for GeoJSON. */
  getPosition?: PositionGetter;
}

export type RecordBatches = Iterable<RecordBatch> | AsyncIterable<RecordBatch>;

type RecordFormat = 'csv' | 'tsv' | 'json' | 'jsonl' | 'geojson';

/** Cells formatted between two writes: few enough that signals are handled promptly. */
const CHUNK_CELLS = 2 ** 14;

/** Text that a spreadsheet would evaluate as a formula. A negative number is not. */
const FORMULA = /^(?!-\d+(\.\d+)?$)\s*[=+\-@\t\r]/;

/** Each row's index, its `inputColumns` and its `results`. A duplicate name gets a leading `_`. */
export function createBatch(
  rows: Rows,
  results: RecordColumn[],
  inputColumns = getLabelColumns(rows),
): RecordBatch {
  const inputNames = new Set(inputColumns.map(([name]) => name));
  const makeUnique = ([name, getCell]: RecordColumn): RecordColumn =>
    inputNames.has(name) ? makeUnique([`_${name}`, getCell]) : [name, getCell];
  return {
    rowCount: rows.points.shape[0],
    getPosition: createPositionGetter(rows.layout, rows.points, rows.getLabel),
    columns: [
      makeUnique(['index', rows.getFileIndex]),
      ...inputColumns,
      ...results.map(makeUnique),
    ],
  };
}

export function getLabelColumns({ layout, getLabel }: Rows): RecordColumn[] {
  return layout.labels.map(({ name, reason }, label) => [
    layout.columns ? name : `column ${name}`,
    (row) => restoreType(getLabel(row, label), reason),
  ]);
}

/** Labels are held as text, and a GeoJSON property is written with the type that it had. */
function restoreType(text: string, reason: string): Cell {
  if (reason === BOOLEAN_PROPERTY && (text === 'true' || text === 'false')) return text === 'true';
  if (reason !== NUMERIC_PROPERTY) return text;
  const value = Number(text);
  return Number.isFinite(value) && `${value}` === text ? value : text;
}

export function getRecordFormat(path: string): RecordFormat {
  const extension = extname(path).slice(1).toLowerCase();
  if (['npy', 'npz', 'parquet', 'xlsx', 'xls', 'gz', 'zip', 'html'].includes(extension)) {
    throw createUsageError(
      `--out cannot write .${extension}; use .csv, .tsv, .json, .jsonl or .geojson`,
    );
  }
  if (isGeoJsonPath(path)) return 'geojson';
  if (extension === 'ndjson') return 'jsonl';
  return extension === 'tsv' || extension === 'json' || extension === 'jsonl' ? extension : 'csv';
}

export async function* formatRecords(format: RecordFormat, batches: RecordBatches) {
  const papa: typeof Papa = createRequire(import.meta.url)('papaparse');
  const delimiter = format === 'tsv' ? '\t' : ',';
  const dialect = { delimiter, newline: '\n', escapeFormulae: FORMULA };
  const flattenCell = (cell: Cell) => (Array.isArray(cell) ? JSON.stringify(cell) : cell);
  const isGeoJson = format === 'geojson';
  const [start, end] = isGeoJson ? ['{"type":"FeatureCollection","features":[', ']}'] : ['[', ']'];
  let isFirst = true;
  for await (const { names, rows, getPosition } of splitBatches(batches)) {
    if (format === 'csv' || format === 'tsv') {
      const lines = rows.map((cells) => cells.map(flattenCell));
      yield `${papa.unparse(isFirst ? [names, ...lines] : lines, dialect)}\n`;
    } else {
      const lines = rows.map((cells, row) => {
        const record = Object.fromEntries(names.map((name, column) => [name, cells[column]]));
        return JSON.stringify(isGeoJson ? toFeature(record, getPosition(row)) : record);
      });
      if (format === 'jsonl') yield `${lines.join('\n')}\n`;
      else yield `${isFirst ? start : ','}\n${lines.join(',\n')}`;
    }
    isFirst = false;
  }
  if (format === 'json' || isGeoJson) yield `${isFirst ? start : '\n'}${end}\n`;
}

function toFeature(properties: object, coordinates: number[] | undefined): object {
  const geometry = coordinates?.every(Number.isFinite) ? { type: 'Point', coordinates } : null;
  return { type: 'Feature', geometry, properties };
}

async function* splitBatches(batches: RecordBatches) {
  for await (const { rowCount, columns, getPosition } of batches) {
    const names = columns.map(([name]) => name);
    for (let row = 0; row < rowCount; ) {
      const firstRow = row;
      const rows: Cell[][] = [];
      for (let cellCount = 0; row < rowCount && cellCount < CHUNK_CELLS; row++) {
        const cells = columns.map(([, getCell]) => getCell(row));
        for (const cell of cells) cellCount += Array.isArray(cell) ? cell.length : 1;
        rows.push(cells);
      }
      yield { names, rows, getPosition: (offset: number) => getPosition?.(firstRow + offset) };
    }
  }
}
