// Detects the format of a graph file from its first lines.

import type { GraphFormat } from '../../schema/files.js';
import { createFileError } from './errors.js';

/** Each with its signature, and the NetworkX function that reads it. */
const UNSUPPORTED_FORMATS: [name: string, signature: RegExp, reader: string][] = [
  ['GraphML', /^(?=<)[\s\S]*<graphml[\s>]/, 'read_graphml'],
  ['GEXF', /^(?=<)[\s\S]*<gexf[\s>]/, 'read_gexf'],
  ['GML', /^graph\s*\[/m, 'read_gml'],
  ['Pajek', /^\*(vertices\s+\d|network\b)/i, 'read_pajek'],
  ['DOT', /^(strict\s+)?(di)?graph\b *("[^"]*"|\w*)\s*\{(?!['}])/im, 'nx_pydot.read_dot'],
  ['JSON', /^(\[\s*[[{]|\{\s*")/, 'node_link_graph'],
];

/** Signatures are sought in this many characters. */
const MAX_PREFIX_LENGTH = 2 ** 14;

export function rejectUnsupportedFormat(file: string, sample: readonly string[]): void {
  const prefix = sample
    .map((text) => text.trim())
    .filter((text) => /^[^#%]/.test(text))
    .join('\n')
    .slice(0, MAX_PREFIX_LENGTH);
  const [name, , reader] = UNSUPPORTED_FORMATS.find(([, pattern]) => pattern.test(prefix)) ?? [];
  if (name === undefined) return;
  throw createFileError(file, [
    `the ${name} format is not supported. Convert it to an edge list, for example with `,
    `NetworkX's ${reader} and write_edgelist, and use `,
    { option: 'directed', value: true },
    ' if the graph is directed',
  ]);
}

export function rejectBinaryTable(file: string, firstChunk: Buffer): void {
  const signature = firstChunk.toString('latin1', 0, 5);
  const name = signature.startsWith('PK\x03\x04')
    ? 'ZIP or xlsx'
    : signature === 'PAR1\x15' && 'Parquet';
  if (!name) return;
  throw createFileError(file, `a graph cannot be read from a ${name} file; save its edges as CSV`);
}

/** Undefined if the content has no signature, as in an edge list or METIS. */
export function detectFormat(file: string, sample: readonly string[]): GraphFormat | undefined {
  rejectUnsupportedFormat(file, sample);
  const lines = sample.map((text) => text.trim()).filter(Boolean);
  if (/^%+MatrixMarket/i.test(lines[0])) return 'matrixMarket';
  const body = lines.filter((text) => !/^(c(\s|$)|[#%])/.test(text));
  const arcs = body.filter((text) => /^(a\s+\d+\s+\d+\s+\S+|e\s+\d+\s+\d+(\s+\S+)?)$/.test(text));
  const hasHeader = /^p\s+[a-z]+\s+\d+\s+\d+/.test(body[0] ?? '');
  return hasHeader || 2 * arcs.length > body.length ? 'dimacs' : undefined;
}
