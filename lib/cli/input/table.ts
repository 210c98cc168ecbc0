// A table as the input of a command.
import { statSync } from 'node:fs';
import type { Layout } from '../../data/layout.js';
import { findPartitionPoint } from '../../data/search.js';
import type { StoredPoints } from '../../data/stored.js';
import { ExemplarsError, type OptionReference } from '../../errors.js';
import { readPoints, type Table } from '../../io/points.js';
import { readRowBlocks } from '../../io/rows.js';
import type { Source } from '../../io/source.js';
import { ColumnAudit } from '../../io/table/audit.js';
import { packLabels } from '../../io/table/block.js';
import { getColumnName } from '../../io/table/layout.js';
import { type FloatArray, Matrix } from '../../matrix.js';
import { isScaleSensitive } from '../../native/metrics.js';
import type { Progress } from '../../schema/common.js';
import { GRAPH_FORMATS, type ReadOptions, readPointsSchema } from '../../schema/files.js';
import { DEFAULT_METRIC, METRICS, type Metric } from '../../schema/metrics.js';
import { createUsageError, formatCliMessage } from '../errors.js';
import { type InputValues, pickReadOptions } from '../flags.js';
import { withProgress, withReadProgress } from '../terminal.js';
import { checkGeoJsonOutput } from './coordinates.js';
import { addNamedLabels, findRowLookup, INDEX_RANGE } from './named-labels.js';
import { findColumnByName, RowSelector, splitCondition, type TextTable } from './text-table.js';

interface RowSource {
  layout: Layout;
  /** A row's index among the file's rows of data, including dropped ones. */
  getFileIndex(row: number): number;
}

/** Some of the file's rows, in memory. */
export interface Rows extends RowSource {
  points: Matrix<FloatArray>;
  getLabel(row: number, label: number): string;
}

export interface Input extends RowSource {
  rowCount: number;
  droppedCount: number;
  /** Set if one column holds nearly all the variance, and the call measures it unscaled. */
  dominantColumn?: Layout['dominantColumn'];
  points: Table | StoredPoints;
  /** Undefined for stored points, which hold their own. */
  weights?: Float64Array;
  pickRows(rows: readonly number[]): Promise<Rows>;
  /** All rows, in order. */
  readBlocks(): Iterable<Rows> | AsyncIterable<Rows>;
  close?(): Promise<void>;
}

/** A file of at most this size fits in any machine's memory. */
const SMALL_FILE_BYTES = 2 ** 22;

export function getReadOptions(values: InputValues): ReadOptions {
  if (GRAPH_FORMATS.some((format) => format === values.format)) {
    throw createUsageError(`--format ${values.format} needs --graph`);
  }
  return { ...pickReadOptions(values, readPointsSchema), metric: values.metric };
}

/** Streams a source that is too large for memory, unless `inMemoryOption` needs all rows at once. */
export async function openInput(
  source: Source,
  values: InputValues,
  inMemoryOption?: OptionReference,
): Promise<Input> {
  const blocker =
    values.report === undefined
      ? (findCellOption(values) ?? inMemoryOption ?? findRowLookup(values))
      : { option: 'report' };
  if (blocker && values.stream) throw createUsageError('--stream does not apply with ', blocker);
  const read = values.stream ? streamTable : blocker ? loadTable : loadOrStreamTable;
  const options = await addNamedLabels(source, values, getReadOptions(values));
  const input = await read(source, options).catch((error) => {
    throw suggestAllowMissing(error, values);
  });
  const { layout, points, rowCount: rows } = input;
  checkGeoJsonOutput(values, layout);
  if (values.standardize || !isScaleSensitive(values.metric ?? DEFAULT_METRIC)) return input;
  if (layout.isMatrix && 'data' in points) {
    const audit = new ColumnAudit({ missingValues: values.missingValues }, true);
    await audit.addBlock({ layout, rows, data: points.data, dropped: [], ...packLabels([]) });
    audit.finish();
  }
  return { ...input, dominantColumn: layout.dominantColumn };
}

/** The flag, if any, that only the reader of whole tables takes. */
function findCellOption({ allowMissing, categorical }: InputValues): OptionReference | undefined {
  if (allowMissing) return { option: 'allowMissing' };
  return categorical?.length ? { option: 'categorical' } : undefined;
}

function suggestAllowMissing(error: unknown, values: InputValues): unknown {
  const isMissingCell =
    error instanceof ExemplarsError &&
    error.code === 'ERR_INCOMPLETE_ROW' &&
    /" is (empty|missing)/.test(error.message);
  const isSupported = METRICS[(values.metric ?? DEFAULT_METRIC) as Metric]?.normOrder;
  if (!isMissingCell || !isSupported || values.allowMissing) return error;
  const advice = ['; medoid, kmedoids and select can keep them with ', { option: 'allowMissing' }];
  return new ExemplarsError(error.code, [error.parts, advice]);
}

async function loadOrStreamTable(source: Source, options: ReadOptions): Promise<Input> {
  const size = getFileSize(source);
  if (size > SMALL_FILE_BYTES) {
    const { isTooLargeForMemory } = await import('../../io/stream/size.js');
    if (await isTooLargeForMemory(source)) return streamTable(source, options);
  }
  return loadTable(source, options).catch((error) => {
    if (size === 0 || error.code !== 'ERR_OUT_OF_MEMORY') throw error;
    return streamTable(source, options);
  });
}

/** Reads the start of the file again, with `columns` by position. False for a pipe. */
export async function hasHeader(file: string, values: InputValues): Promise<boolean> {
  if (getFileSize(file) === 0) return false;
  const blocks = readRowBlocks(file, getReadOptions(values));
  for await (const { layout } of blocks) return layout.columns !== undefined;
  return false;
}

/** 0 for a pipe, which cannot be read twice, and after an error, which the reader will report. */
function getFileSize(source: Source): number {
  try {
    return typeof source === 'string' && source !== '-' ? statSync(source).size : 0;
  } catch {
    return 0;
  }
}

async function streamTable(source: Source, options: ReadOptions): Promise<Input> {
  const { openPoints } = await import('../../io/stream/open.js');
  const points = await withReadProgress((onBytes) => openPoints(source, { ...options, onBytes }));
  const getFileIndex = (row: number): number => points.indexInFile(row);
  return {
    layout: points.layout,
    rowCount: points.shape[0],
    droppedCount: points.dropped.length,
    points,
    getFileIndex,
    pickRows: async (rows) => toRows(await points.pick(rows), (row) => getFileIndex(rows[row])),
    async *readBlocks() {
      for await (const block of points.blocks()) {
        yield toRows(block, (row) => getFileIndex(block.first + row));
      }
    },
    close: () => points.close(),
  };
}

async function loadTable(source: Source, options: ReadOptions): Promise<Input> {
  const table = await withReadProgress((onBytes) => readPoints(source, { ...options, onBytes }));
  const allRows = toRows(table, (row) => table.indexInFile(row));
  return {
    ...allRows,
    rowCount: table.shape[0],
    droppedCount: table.dropped.length,
    points: table,
    weights: table.weights,
    pickRows: async (rows) => copyRows(allRows, rows),
    readBlocks: () => [allRows],
  };
}

function toRows(table: Table, getFileIndex: Rows['getFileIndex']): Rows {
  const { layout } = table;
  const labels = layout.labels.map(({ name }) => table.labels[name]);
  return { layout, points: table, getFileIndex, getLabel: (row, label) => labels[label].at(row) };
}

function copyRows({ layout, points, getFileIndex, getLabel }: Rows, rows: readonly number[]): Rows {
  const { width, columns } = layout;
  const ArrayType = points.data.constructor as new (length: number) => FloatArray;
  const data = new ArrayType(rows.length * width);
  for (const [index, row] of rows.entries()) data.set(points.row(row), index * width);
  return {
    layout,
    points: new Matrix(data, [rows.length, width], columns),
    getFileIndex: (row) => getFileIndex(rows[row]),
    getLabel: (row, label) => getLabel(rows[row], label),
  };
}

export function isInMemory(input: Input): input is Input & Rows {
  return 'getLabel' in input;
}

/** The labels of an input that is in memory. */
export function getLabelTable(input: Input): TextTable {
  const { layout, rowCount, getFileIndex, getLabel } = input as Input & Rows;
  const columns = layout.labels.map(({ name }) => name);
  return {
    file: layout.file,
    rowCount,
    columns,
    decimal: layout.decimal,
    getCell: getLabel,
    getFileIndex,
  };
}

function selectByLabel(input: Input, selector: RowSelector, flag: string, item: string): number[] {
  const rows = selector.select(item);
  if (rows) return rows;
  // A pipe cannot be searched for the column before it is read.
  const column = splitCondition(item)?.[0] ?? item;
  const isFeature = findColumnByName(input.layout.columns ?? [], column) >= 0;
  const hint = isFeature ? `; for this column, add --labels ${column}` : selector.suggest(item);
  const expected = `indices of rows from 0 to ${input.rowCount + input.droppedCount - 1}`;
  throw createUsageError(
    `${flag} has "${item}"; expected ${expected}, a row's name or a column${hint}`,
  );
}

/** The rows that a flag such as `--candidates 3,10-20,Leeds` names, by file index or by label. */
export function parseRows(input: Input, flag: string, items?: ArrayLike<unknown>) {
  if (!items) return undefined;
  const total = input.rowCount + input.droppedCount;
  const countRowsBefore = (index: number): number =>
    findPartitionPoint(input.rowCount, (row) => input.getFileIndex(row) < index);
  const selector = isInMemory(input) && new RowSelector(getLabelTable(input), flag);
  return Array.from(items, String).flatMap((item) => {
    const [, first, last = first] = INDEX_RANGE.exec(item) ?? [];
    if (first === undefined && selector) return selectByLabel(input, selector, flag, item);
    if (!(Number(first) <= Number(last) && Number(last) < total)) {
      const expected = `indices of rows from 0 to ${total - 1}`;
      throw createUsageError(`${flag} has "${item}"; expected ${expected}`);
    }
    const [begin, end] = [countRowsBefore(Number(first)), countRowsBefore(Number(last) + 1)];
    if (begin === end) throw createUsageError(`${flag} has ${item}, which was dropped`);
    return Array.from({ length: end - begin }, (_, offset) => begin + offset);
  });
}

/**
 * Runs `call` under the progress bar. An error in the data locates a cell among the points that the
 * call received ("points: row 1, column 0"); that location is translated to the file's.
 */
export async function callOnRows<Result>(
  { layout, getFileIndex }: RowSource,
  call: (onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  try {
    return await withProgress(call);
  } catch (error) {
    if (!(error instanceof ExemplarsError)) throw error;
    if (!/^(points|items|weights|column \d)/.test(error.message)) throw error;
    const message = formatCliMessage(error.parts).replace(
      /^points|^items|(?<!")\b(row|column) (\d+)/g,
      (match, axis, index) => {
        if (!axis) return layout.file;
        if (axis === 'row') return `row ${getFileIndex(Number(index))}`;
        // In a distance matrix, a column's number is the index of an item.
        return layout.isDistances ? match : `column "${getColumnName(layout, Number(index))}"`;
      },
    );
    throw new ExemplarsError(error.code, message);
  }
}
