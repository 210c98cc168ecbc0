// Text with one item in each line, or in FASTA's records, as blocks of raw cells.

import type { Layout } from '../../data/layout.js';
import { pluralize } from '../../display.js';
import type { ReadOptions } from '../../schema/files.js';
import { getExtension, getSourceName, readBytes, type Source, toFileError } from '../source.js';
import { type Blocks, packLabels, toBlock } from '../table/block.js';
import { REASONS } from '../table/plan.js';
import { alignToLines, checkUtf8, transcode } from '../text.js';

const FASTA_EXTENSIONS = ['.fa', '.fasta', '.fna', '.faa'];
/** Options that only a table has. */
const TABLE_OPTIONS = ['columns', 'labels', 'weights', 'delimiter', 'header', 'dtype'] as const;

const isFasta = (source: Source, { format }: ReadOptions): boolean =>
  format === 'fasta' || (!format && FASTA_EXTENSIONS.includes(getExtension(source)));

/** Whether the source is read by lines, and not as a table. */
export function hasItemLines(source: Source, options: ReadOptions): boolean {
  if (options.format === 'lines' || isFasta(source, options)) return true;
  // A .txt file of series is a table of numbers, which may have names and ids.
  const isText = !options.format && getExtension(source) === '.txt' && options.metric !== 'dtw';
  return isText && !TABLE_OPTIONS.some((name) => options[name]);
}

export async function* readLineBlocks(source: Source, options: ReadOptions): Blocks {
  const file = getSourceName(source);
  const hasNames = isFasta(source, options);
  const labels = (hasNames ? ['name', 'sequence'] : ['line']).map((name, position) => ({
    name,
    position,
    reason: name === 'name' ? 'an id' : REASONS.text,
  }));
  const layout: Layout = {
    ...{ file, fields: labels.length, width: 0, columns: [], features: [], labels },
    ...{ askedLabels: [], decimal: options.decimal ?? '.', notes: [] },
  };
  const createBlock = (cells: string[]) => {
    const rows = cells.length / labels.length;
    return toBlock(layout, { rows, numbers: new Float64Array(0), ...packLabels(cells) });
  };
  const cells: string[] = [];
  let blankCount = 0;
  for await (const lines of readLines(source, options)) {
    for (const line of lines) {
      if (!line) blankCount++;
      else if (!hasNames) cells.push(line);
      else if (line.startsWith('>')) cells.push(line.slice(1), '');
      else if (cells.length === 0) cells.push('', line);
      else cells[cells.length - 1] += line;
    }
    // The last record may continue in the next lines.
    yield createBlock(cells.splice(0, cells.length - (hasNames ? 2 : 0)));
  }
  if (blankCount > 0 && !hasNames)
    layout.notes.push(`Skipped ${pluralize(blankCount, 'empty line')}.`);
  yield createBlock(cells);
}

/** The trimmed lines after `skip`, in batches. */
async function* readLines(source: Source, options: ReadOptions): AsyncGenerator<string[]> {
  const { encoding, skip = 0 } = options;
  const file = getSourceName(source);
  const bytes = readBytes(source, options);
  let lineCount = 0;
  try {
    const text = encoding ? transcode(file, bytes, encoding) : bytes;
    for await (const chunk of alignToLines(file, text)) {
      checkUtf8(file, chunk, lineCount + 1);
      const lines = chunk.toString().split(/\r\n?|\n/);
      if (lines.at(-1) === '') lines.pop();
      yield lines.slice(Math.max(skip - lineCount, 0)).map((line) => line.trim());
      lineCount += lines.length;
    }
  } catch (error) {
    throw toFileError(file, error);
  } finally {
    await bytes.return();
  }
}
