// Infers the dialect and layout of delimited text from its first lines.

import { describeValue, ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkColumnCount, MAX_COLUMNS } from '../limits.js';
import { registerNote } from '../messages.js';
import { isNumeric } from '../table/cells.js';
import { createNoRowsError, getItemCellType, holdsCosts } from '../table/layout.js';
import { planLayout } from '../table/plan.js';
import { maskUnreachable } from '../table/unreachable.js';
import { findDelimiter } from './delimiter.js';
import type { Dialect } from './dialect.js';
import { findStart } from './header.js';
import { rejectOtherFormats } from './other-formats.js';
import { hasWidth, splitLines, type TextRecord, WHITESPACE } from './records.js';
import { sniffTriangle, type TriangleDialect } from './triangle.js';
import { sniffTsplib } from './tsplib.js';
import { sniffWord2vec } from './word2vec.js';

/** `lines` are the file's first, beginning with line `firstLine`. */
export function sniff(
  file: string,
  lines: readonly string[],
  firstLine: number,
  options: ReadOptions,
): Dialect | TriangleDialect {
  // Excel reads a first line such as "sep=;" as naming the delimiter.
  const declared = /^"?sep=([\t ,;|:])"?[\t ,;|:]*$/i.exec(lines[0] ?? '')?.[1];
  if (declared)
    return sniff(file, lines.slice(1), firstLine + 1, { delimiter: declared, ...options });
  for (const line of lines) checkCellCount(file, line);
  rejectOtherFormats(file, lines);
  const knownDialect =
    sniffTsplib(file, lines, firstLine, options) ?? sniffWord2vec(file, lines, firstLine, options);
  if (knownDialect) return knownDialect;

  const delimiter = options.delimiter ?? chooseDelimiter(lines, options);
  const records = splitLines(lines, firstLine, delimiter);
  if (holdsCosts(options))
    for (const record of records) record.cells = maskUnreachable(record.cells);
  if (records[0]?.quotes === 'open') throw createUnclosedQuoteError(file, records[0].line);
  if (records.every(({ text }) => text.startsWith('# '))) throw createNoRowsError(file);
  const triangle = sniffTriangle(file, records, delimiter, options);
  if (triangle) return triangle;
  const { titles, header, extraHeaders, body, skipped } = findStart(
    file,
    records,
    delimiter,
    options,
  );
  if (body[0]?.quotes === 'open') throw createUnclosedQuoteError(file, body[0].line);
  if (body.length === 0) throw createNoRowsError(file);
  const rows = body.map(({ cells }) => cells).filter((cells) => hasWidth(cells, titles.length));
  const layout = planLayout({ file, titles, rows, delimiter }, options);
  if (
    header &&
    (options.header ?? options.headerRows) === undefined &&
    titles.every((title) => isNumeric(title ?? ''))
  ) {
    const text = `Took the numbers in line ${header.line} for column names. If they are data, use `;
    layout.notes.unshift(registerNote(layout, text, { option: 'header', value: false }, '.'));
  }
  if (extraHeaders.length > 0 && options.headerRows === undefined) {
    const text = `Took ${describeLines(extraHeaders)} (${describeValue(extraHeaders[0].text)}) for part of the header. For data there, use `;
    layout.notes.unshift(registerNote(layout, text, { option: 'headerRows', value: 1 }, '.'));
  }
  if (skipped.length > 0) {
    layout.notes.unshift(
      `Skipped ${describeLines(skipped)} above the table (${describeValue(skipped[0].text)}).`,
    );
  }
  const dialect = { layout, delimiter, header: header?.cells, firstLine: body[0].line };
  if (titles[0] === undefined) {
    return {
      ...dialect,
      firstLineHint: [
        'if it is not data, use ',
        { option: 'header', value: true },
        ' or ',
        { option: 'skip', value: body[0].line },
      ],
    };
  }
  if (!header) return dialect;
  const textRowCount = body.findIndex(({ cells }) => cells.some(isNumeric));
  const headerRows = 1 + extraHeaders.length + Math.max(textRowCount, 1);
  return {
    ...dialect,
    // Lines that start with "# " may precede `body` and still be data.
    firstLine: (extraHeaders.at(-1) ?? header).nextLine,
    firstLineHint:
      textRowCount === 0
        ? undefined
        : ['if it is part of the header, use ', { option: 'headerRows', value: headerRows }],
  };
}

function chooseDelimiter(lines: readonly string[], options: ReadOptions): string {
  const delimiter = findDelimiter(lines, options.decimal);
  // A column of titles has spaces within its cells, and perhaps numbers between them.
  const hasText = options.rawCells && getItemCellType(options) && options.metric !== 'dtw';
  return hasText && delimiter === WHITESPACE ? '\t' : delimiter;
}

function describeLines(records: readonly TextRecord[]): string {
  const [first, last] = [records[0].line, records[records.length - 1].line];
  return first === last ? `line ${first}` : `lines ${first} to ${last}`;
}

export function createUnclosedQuoteError(file: string, line: number): ExemplarsError {
  return new ExemplarsError('ERR_FILE_FORMAT', `${file}: line ${line} has an unclosed quote`);
}

/** Counts before splitting, as millions of cells would take long to allocate. */
export function checkCellCount(file: string, line: string): void {
  if (line.length < MAX_COLUMNS) return;
  for (const separator of [/,/g, /;/g, /\|/g, /\t/g, /[^ ] /g]) {
    for (let cells = 1; separator.test(line); ) checkColumnCount(file, ++cells);
  }
}
