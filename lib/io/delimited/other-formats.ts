// Text formats that are not read. Parts of them resemble a table, and would be misread as one.

import type { Message } from '../../errors.js';
import { ExemplarsError } from '../../errors.js';

const CONVERT = 'export the table as CSV';
const READ_GRAPH = { option: 'graph', apiText: 'readGraph' };
const AS_EDGES = ['export its edges as CSV, and read them with ', READ_GRAPH];
const AS_GRAPH = ['it is read only as a graph, with ', READ_GRAPH];

/** Matched against the first lines, from the first that is not empty. */
const SIGNATURES: [pattern: RegExp, format: string, advice: Message][] = [
  [/^<.*<graphml\b|^<graphml\b/s, 'GraphML', AS_EDGES],
  [/^<.*<gexf\b|^<gexf\b/s, 'GEXF', AS_EDGES],
  [/^<(!doctype html|html|table)\b/i, 'HTML', CONVERT],
  [/^<\?xml\b/, 'XML', CONVERT],
  [/^@(relation|attribute)[ \t]/im, 'ARFF', CONVERT],
  // Only a square matrix can be a graph.
  [/^%%MatrixMarket.*\n(%.*\n)*(\d+)[ \t]+(?!\2\b)\d/i, 'Matrix Market', CONVERT],
  [/^%%MatrixMarket\b/i, 'Matrix Market', AS_GRAPH],
  [/^p (sp|edge) \d+ \d+/m, 'DIMACS', AS_GRAPH],
  [/^\*vertices \d/im, 'Pajek', AS_EDGES],
  [/^graph\s*\[$/m, 'GML', AS_EDGES],
  [/^(strict )?(di)?graph [^\n]{0,100}\{/, 'Graphviz DOT', AS_EDGES],
  [/^ply\nformat /, 'PLY', CONVERT],
  [/^##fileformat=VCF/, 'VCF', CONVERT],
];

/** A line's start suffices to recognize its format. */
const MAX_LINE_LENGTH = 1000;

export function rejectOtherFormats(file: string, lines: readonly string[]): void {
  const starts = lines.map((line) => line.slice(0, MAX_LINE_LENGTH).trim()).filter(Boolean);
  const text = starts.join('\n');
  const match = SIGNATURES.find(([pattern]) => pattern.test(text));
  if (match) throw createFormatError(file, match[1], match[2]);
  if (isLibsvm(starts)) throw createFormatError(file, 'libsvm', CONVERT);
}

export function createFormatError(file: string, format: string, advice: Message): ExemplarsError {
  return new ExemplarsError('ERR_FILE_FORMAT', [
    `${file}: is in the ${format} format, which is not read as a table; `,
    advice,
  ]);
}

/** Lines such as "+1 3:0.5 7:2". In "7 10:30 17:45" the pairs are times of day. */
function isLibsvm(lines: readonly string[]): boolean {
  const rows = lines.filter((line) => /^[-+\d.,]+[ \t]+(qid|\d+):[-+.\d]/.test(line));
  const hasIndexedValue = (line: string): boolean =>
    line
      .split(/\s+/)
      .some((cell) => cell.includes(':') && !/^\d\d?:[0-5]\d(:[\d.]*)?\b(?!\.)/.test(cell));
  return 2 * rows.length > lines.length && rows.some(hasIndexedValue);
}
