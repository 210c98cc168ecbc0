import type { Layout } from '../data/layout.js';
import { createOptionError } from '../errors.js';
import { type FloatArray, Matrix } from '../matrix.js';
import { type ReadOptions, readPointsSchema } from '../schema/files.js';
import { validateOptions } from '../schema/option.js';
import { Collector } from './collect.js';
import { readRowBlocks } from './rows.js';
import { getPlainFileSize } from './seekable.js';
import { getPath, getSourceName, type Source } from './source.js';
import { ColumnAudit } from './table/audit.js';
import type { RowBlock } from './table/block.js';
import { appendDropped, indexInFile } from './table/dropped.js';
import { type LabelBlock, LabelColumn } from './table/labels.js';
import { createNoRowsError, getItemCellType, isMixedTable } from './table/layout.js';

/** A first block of fewer bytes is the whole file, or too small a sample of it. */
const MIN_SAMPLE_BYTES = 2 ** 19;
/** Later rows may be this much denser than the first, before the numbers must be moved. */
const CAPACITY_FACTOR = 1.5;
/** Strings take far more memory than the labels of kept rows do. */
const MAX_LABELLED_DROPPED_ROWS = 10_000;

/** A file's points, which are valid input to every call, and what else its rows hold. */
export class Table extends Matrix<FloatArray> {
  /** The other columns, such as text and ids, by name. */
  readonly labels: Readonly<Record<string, LabelColumn>>;
  /** The same columns, for the first 10,000 rows of `dropped`. */
  readonly droppedLabels: Readonly<Record<string, readonly string[]>>;

  constructor(
    data: FloatArray,
    /** Which columns were used for what, with notes on whatever else was decided. */
    readonly layout: Layout,
    blocks: readonly LabelBlock[],
    /** The rows that `dropIncomplete` left out, counting the file's rows of data from 0. */
    readonly dropped: readonly number[],
    /** The column that the option `weights` named. It is the default `weights` of every fit. */
    readonly weights?: Float64Array,
    droppedRows: readonly string[][] = [],
    /** The strings, sets or series of the option `metric`, where each is one cell. `data` is then empty. */
    readonly items?: readonly unknown[],
  ) {
    const rows = items?.length ?? data.length / layout.width;
    super(data, [rows, layout.width], layout.columns);
    this.labels = Object.fromEntries(
      layout.labels.map(({ name }, label) => [name, new LabelColumn(blocks, label, rows)]),
    );
    this.droppedLabels = Object.fromEntries(
      layout.labels.map(({ name }, label) => [name, droppedRows.map((row) => row[label] ?? '')]),
    );
  }

  /** A row's index among the file's rows of data. It differs only if rows were dropped. */
  indexInFile(row: number): number {
    return indexInFile(this.dropped, row);
  }
}

/** Reads delimited text, JSON, JSON Lines, .npy, Parquet, Arrow or .xlsx. See docs/files.md. */
export async function readPoints(source: Source, options?: ReadOptions): Promise<Table> {
  const readOptions = validateOptions(options, readPointsSchema);
  const itemRows =
    getItemCellType(readOptions) &&
    (await (await import('./items/read.js')).readItemRows(source, readOptions));
  if (itemRows) {
    const { layout, blocks, dropped, weights, items } = itemRows;
    const weightArray = layout.weights && Float64Array.from(weights);
    return new Table(new Float64Array(0), layout, blocks, dropped, weightArray, [], items);
  }
  const name = getSourceName(source);
  const numbers = new Collector(name);
  const weights = new Collector(name);
  const blocks: LabelBlock[] = [];
  const dropped: number[] = [];
  const droppedRows: string[][] = [];
  let rows = 0;
  const audit = new ColumnAudit(readOptions);
  const rowBlocks = isMixedTable(readOptions)
    ? (await import('./table/mixed.js')).readMixedBlocks(source, readOptions)
    : audit.observe(readRowBlocks(source, readOptions, true));
  if (readOptions.categorical && readOptions.metric !== 'gower')
    throw createOptionError('categorical', 'applies only with ', {
      option: 'metric',
      value: 'gower',
    });
  for await (const block of rowBlocks) {
    const { layout, labelBytes, labelEnds } = block;
    const capacity = blocks.length === 0 && (await estimateLength(source, block));
    if (capacity) numbers.preallocate(capacity);
    numbers.add(block.data);
    if (block.weights) weights.add(block.weights);
    blocks.push({ layout, labelBytes, labelEnds, firstRow: rows });
    appendDropped(dropped, rows, block.dropped);
    for (const index of block.dropped.slice(0, MAX_LABELLED_DROPPED_ROWS - droppedRows.length))
      droppedRows.push(block.droppedLabels?.get(index) ?? []);
    rows += block.rows;
  }
  audit.finish();
  if (rows === 0) throw createNoRowsError(name, dropped.length);
  const [{ layout }] = blocks;
  const weightArray =
    layout.weights && ((await weights.finish(readOptions.signal)) as Float64Array);
  const data = await numbers.finish(readOptions.signal);
  return new Table(data, layout, blocks, dropped, weightArray, droppedRows);
}

/** An upper estimate of how many numbers a text file holds, from its first block. */
async function estimateLength(source: Source, { data, textBytes = 0 }: RowBlock): Promise<number> {
  const path = getPath(source);
  if (path === undefined || textBytes < MIN_SAMPLE_BYTES) return 0;
  const size = await getPlainFileSize(path).catch(() => undefined);
  return Math.ceil((CAPACITY_FACTOR * data.length * (size ?? 0)) / textBytes);
}
