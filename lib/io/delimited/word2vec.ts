// The text format of word2vec and fastText: a line "COUNT DIMENSION", then a word and its vector.
import { formatInteger, pluralize } from '../../display.js';
import type { ReadOptions } from '../../schema/files.js';
import { isNumeric } from '../table/cells.js';
import { planLayout, REASONS } from '../table/plan.js';
import type { Dialect } from './dialect.js';
import { createFormatError } from './other-formats.js';
import { splitLines, WHITESPACE } from './records.js';

export function sniffWord2vec(
  file: string,
  lines: readonly string[],
  firstLine: number,
  options: ReadOptions,
): Dialect | undefined {
  const start = lines.findIndex((line) => line.trim() !== '');
  const [, count, dimension] =
    /^\s*(\d+)[ \t]+(\d+)\s*$/.exec(lines[start] ?? '')?.map(Number) ?? [];
  if (!(dimension >= 2)) return undefined;
  const body = lines.slice(start + 1);
  const records = splitLines(body, firstLine + start + 1, WHITESPACE);
  const rows = records
    .map(({ cells }) => cells)
    .filter((cells) => cells.length === dimension + 1 && isNumeric(cells[dimension]));
  if (2 * rows.length <= records.length) {
    if (!body.slice(0, 2).some((line) => /^\S+ .*[\0\uFFFD]/s.test(line.slice(0, 1000))))
      return undefined;
    throw createFormatError(file, 'binary word2vec', 'save it in the text format');
  }
  // The words may be numbers, as the nodes of node2vec are.
  const titles = Array(dimension + 1).fill(undefined);
  const layout = planLayout({ file, titles, rows, labelReasons: [REASONS.text] }, options);
  return {
    layout,
    delimiter: WHITESPACE,
    firstLine: records[0].line,
    checkRowCount(rowCount) {
      // No error, since people take the first lines of these files as a smaller vocabulary.
      const mismatch = rowCount === count ? '' : `, but the file has ${pluralize(rowCount, 'row')}`;
      layout.notes.push(
        `Line ${firstLine + start} is a word2vec header for ${formatInteger(count)} words${mismatch}.`,
      );
    },
  };
}
