// Parses the rows of JSON and JSON Lines, a batch in each iteration of the event loop.

import { yieldToEventLoop } from '../../async/yield.js';
import { ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkLineLength } from '../limits.js';
import { type Chunks, peek } from '../source.js';
import { checkUtf8, stripByteOrderMark } from '../text.js';
import { findFeatureArray } from './geojson.js';
import { ListExtractor } from './lists.js';
import { extractRows } from './shapes.js';
import { type JsonText, ValueSplitter } from './values.js';

/** A row as parsed, or the reason why it could not be. */
export interface Row {
  value?: unknown;
  problem?: string;
  line?: number;
  bytes: number;
}

export type RowBatches = AsyncGenerator<Row[], void>;

/** The text parsed in one iteration of the event loop, which takes about 2 ms. */
const SLICE_BYTES = 2 ** 16;
const MAY_NEED_QUOTES = /NaN|Infinity|[\s:,[]-?\d{16}/;

export async function* readRows(
  file: string,
  bytes: Chunks,
  options: ReadOptions,
  isLines: boolean,
): RowBatches {
  const { head, chunks } = await peek(stripByteOrderMark(bytes), SLICE_BYTES);
  const headText = head.toString('latin1', 0, SLICE_BYTES);
  const arrayOffset = isLines ? 0 : findFeatureArray(headText);
  const isArray = arrayOffset > 0 || /^\s*\[\s*[[{]/.test(headText);
  const splitter = new ValueSplitter(file, isArray, arrayOffset);
  const extractor = new ListExtractor();
  const parse = (text: JsonText): Row => parseRow(file, text, extractor);
  // A lone value at the top is the whole table, not its first row.
  let pending: Row[] | undefined = isArray || isLines ? undefined : [];
  for await (const chunk of extractor.extractAll(chunks, options.signal)) {
    for (let offset = 0; offset < chunk.length; offset += SLICE_BYTES) {
      const texts = splitter.split(chunk.subarray(offset, offset + SLICE_BYTES));
      const rows: Row[] = (pending ?? []).concat(texts.map(parse));
      pending = pending && rows.length < 2 ? rows : undefined;
      if (!pending) yield rows;
      await yieldToEventLoop(options.signal);
    }
    checkLineLength(file, extractor.removedBytes);
  }
  const last = (pending ?? []).concat(splitter.end().map(parse));
  if (!pending || last.length !== 1) {
    yield last;
    return;
  }
  if (last[0].problem) throw createSyntaxError(file, last[0]);
  const values = extractRows(file, last[0].value, options.columns !== undefined);
  yield values.map((value): Row => ({ value, bytes: last[0].bytes / values.length }));
}

export function createSyntaxError(file: string, { line, problem }: Row): ExemplarsError {
  return new ExemplarsError('ERR_FILE_FORMAT', `${file}: the value at line ${line}${problem}`);
}

function parseRow(file: string, { bytes, line }: JsonText, extractor: ListExtractor): Row {
  let text = bytes.toString();
  if (text.includes('\uFFFD')) checkUtf8(file, bytes, line);
  if (MAY_NEED_QUOTES.test(text)) text = quoteSpecialNumbers(text);
  const row: Row = { line, bytes: bytes.length + extractor.removedBytes };
  try {
    row.value = extractor.parse(text);
  } catch (error) {
    row.problem = ` is not valid JSON (${(error as Error).message})`;
  }
  row.bytes -= extractor.removedBytes;
  return row;
}

/** Makes strings of the NaN and Infinity that Python writes, and of ids too long for a double. */
function quoteSpecialNumbers(text: string): string {
  let inString = false;
  return text.replace(/\\.|"|-?Infinity|NaN|-?\d[\d.]*(?:[eE][-+]?\d+)?/g, (token) => {
    if (token === '"') inString = !inString;
    return !inString && /^-?(\d{16,}|Infinity|NaN)$/.test(token) ? `"${token}"` : token;
  });
}
