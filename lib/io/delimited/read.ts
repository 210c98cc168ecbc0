// CSV, TSV and whitespace-separated text.

import { forEachRangeYielding } from '../../async/yield.js';
import type { Layout } from '../../data/layout.js';
import { pluralize } from '../../display.js';
import type { Message } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { releaseBuffer } from '../pool.js';
import type { Chunks } from '../source.js';
import {
  type Blocks,
  getLabel,
  listNumericColumns,
  type RowBlock,
  toBlock,
} from '../table/block.js';
import { BlockBuilder } from '../table/builder.js';
import { toNumber } from '../table/cells.js';
import { REASONS } from '../table/plan.js';
import { isTotal } from '../table/roles.js';
import { alignToLines, checkUtf8 } from '../text.js';
import type { Dialect } from './dialect.js';
import { Head } from './head.js';
import { type ParsedChunk, parseChunks } from './parse.js';
import {
  hasWidth,
  isComment,
  isDataRow,
  isEmpty,
  isQuotedEmpty,
  splitRecord,
  WHITESPACE,
} from './records.js';
import { checkCellCount, createUnclosedQuoteError, sniff } from './sniff.js';
import { readTriangle } from './triangle.js';

/** For each kind of full-width row that is not data: how many there were, and the first line. */
type SkippedRows = Map<string, { count: number; line: number }>;

/** Splitting and converting a byte in JavaScript, in the simple steps that `forEachRangeYielding` counts. */
const STEPS_PER_BYTE = 20;

export async function* readDelimited(file: string, bytes: Chunks, options: ReadOptions): Blocks {
  const lines = alignToLines(file, bytes);
  try {
    const head = new Head(lines);
    await head.read(options.skip ?? 0);
    const dialect = sniff(file, head.lines, head.firstLine, options);
    if ('isLower' in dialect) {
      yield await readTriangle(file, head.from(dialect.firstLine), dialect, options);
      return;
    }
    const skipped: SkippedRows = new Map();
    let rowCount = 0;
    // One block is held back, since only the last may end in a row of totals.
    let pending: RowBlock | undefined;
    let first: RowBlock | undefined;
    const body = head.from(dialect.firstLine);
    for await (const parsed of parseChunks(dialect.trimBody?.(body) ?? body, dialect, options)) {
      checkUtf8(file, parsed.text, parsed.firstLine);
      const block = await completeBlock(parsed, dialect, skipped, options);
      dialect.convertBlock?.(block);
      rowCount += block.rows + block.dropped.length;
      releaseBuffer(parsed.text);
      if (block.data.buffer !== parsed.numbers.buffer) releaseBuffer(parsed.numbers);
      block.textBytes = parsed.bytesUsed;
      if (block.rows + block.dropped.length === 0) continue;
      if (pending) yield pending;
      pending = block;
      if (block.rows > 0) first ??= block;
    }
    dialect.checkRowCount?.(rowCount);
    for (const [noun, { count, line }] of skipped) {
      dialect.layout.notes.push(
        `Skipped ${pluralize(count, noun)}, ${count > 1 ? 'from' : 'at'} line ${line}.`,
      );
    }
    // In a word list, which has no header and no delimiter but whitespace, "total" is a word.
    const isWordList = dialect.delimiter === WHITESPACE && !dialect.layout.columns;
    if (pending) yield isWordList ? pending : removeTotalsRow(pending, first);
  } finally {
    await lines.return();
  }
}

/** Reads the records that the native parser skipped, and inserts them in order. */
async function completeBlock(
  parsed: ParsedChunk,
  dialect: Dialect,
  skipped: SkippedRows,
  { dropIncomplete, signal }: ReadOptions,
): Promise<RowBlock> {
  const { irregular, text, firstLine } = parsed;
  if (irregular.length === 0) return toBlock(dialect.layout, parsed);
  const describeRow = (line: number): Message =>
    line === dialect.firstLine && dialect.firstLineHint
      ? [`line ${line} (`, dialect.firstLineHint, ')']
      : `line ${line}`;
  const builder = new BlockBuilder(dialect.layout, dropIncomplete, describeRow);
  builder.preallocate(parsed);
  let copiedRows = 0;
  const addRecords = (from: number, to: number): void => {
    for (let offset = 4 * from; offset < 4 * to; offset += 4) {
      builder.addPacked(parsed, copiedRows, irregular[offset]);
      copiedRows = irregular[offset];
      const record = text.toString('utf8', irregular[offset + 2], irregular[offset + 3]);
      addRecord(builder, record, firstLine + irregular[offset + 1], dialect, skipped);
    }
  };
  const count = irregular.length / 4;
  const steps = (STEPS_PER_BYTE * text.length) / (count + parsed.rows);
  await forEachRangeYielding(count, steps, addRecords, signal);
  builder.addPacked(parsed, copiedRows, parsed.rows);
  return builder.finish();
}

function addRecord(
  builder: BlockBuilder,
  text: string,
  line: number,
  dialect: Dialect,
  skipped: SkippedRows,
): void {
  const { file, fields } = dialect.layout;
  checkCellCount(file, text);
  const { cells, quotes } = splitRecord(text, dialect.delimiter);
  // Such a quote spans other rows, so dropping one row would lose an unknown number.
  if ((quotes || cells.length !== fields) && /[\r\n]/.test(text))
    throw createUnclosedQuoteError(file, line);
  const skipRow = (noun: string): void => {
    const { count, line: firstLine } = skipped.get(noun) ?? { count: 0, line };
    skipped.set(noun, { count: count + 1, line: firstLine });
  };
  if (text === '\x1a') return;
  if (isEmpty(cells) && !(fields === 1 && isQuotedEmpty(text))) {
    // A spreadsheet's empty row, or else a row in which every value is missing.
    if (fields > 1 && cells.length === fields) skipRow('empty row');
    return;
  }
  if (isComment(text, cells, fields)) {
    const numeric = listNumericPositions(dialect.layout);
    if (!isDataRow(cells, fields, numeric)) return;
    // "# 1" is no number, so there the mark cannot be part of the cell.
    if (numeric.includes(0)) {
      skipRow('commented-out row');
      return;
    }
  }
  if (dialect.header?.every((title, position) => title === cells[position])) return;
  if (hasWidth(cells, fields)) builder.add(cells, line);
  else
    builder.reject(
      line,
      ` has ${cells.length} cell${cells.length === 1 ? '' : 's'}; expected ${fields}`,
    );
}

function listNumericPositions(layout: Layout): number[] {
  const rawNumbers = layout.labels.filter(({ reason }) => reason === REASONS.number);
  return [...listNumericColumns(layout), ...rawNumbers].map(({ position }) => position);
}

function removeTotalsRow(block: RowBlock, first = block): RowBlock {
  const { layout } = block;
  const rows = block.rows - 1;
  if (rows < 0) return block;
  const getNumber = (source: RowBlock, row: number, label: number): number =>
    toNumber(getLabel(source, row, label), layout.decimal);
  // A sum of date serials, unlike a date, is far above the first row's.
  const isSum = (reason: string, label: number): boolean =>
    reason === REASONS.number ||
    (reason === REASONS.date && getNumber(block, rows, label) > 1.5 * getNumber(first, 0, label));
  const words = layout.labels
    .map(({ reason }, label) => (isSum(reason, label) ? '' : getLabel(block, rows, label)))
    .filter(Boolean);
  if (words.length === 0 || !words.every(isTotal)) return block;
  layout.notes.push(`Skipped the last row, "${words[0]}".`);
  return {
    ...block,
    rows,
    data: block.data.subarray(0, rows * layout.width),
    weights: block.weights?.subarray(0, rows),
  };
}
