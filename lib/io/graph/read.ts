import { withAbortSignal } from '../../async/abort.js';
import { forEachRangeYielding } from '../../async/yield.js';
import type { Graph } from '../../data/graph/graph.js';
import { type GraphFormat, type ReadGraphOptions, readGraphSchema } from '../../schema/files.js';
import { validateOptions } from '../../schema/option.js';
import { getExtension, getSourceName, readBytes, type Source } from '../source.js';
import { alignToLines, checkUtf8, createEncodingError, transcode } from '../text.js';
import { detectFormat, rejectBinaryTable, rejectUnsupportedFormat } from './detect.js';
import { DimacsParser } from './dimacs.js';
import { EdgeListParser } from './edge-list.js';
import { createFileError } from './errors.js';
import { createGraphFileInfo, type GraphFileInfo } from './info.js';
import { MatrixMarketParser } from './matrix-market.js';
import { MetisParser } from './metis.js';
import { OrLibraryParser } from './or-library.js';
import type { Parser } from './parser.js';

const PARSERS = {
  edges: EdgeListParser,
  dimacs: DimacsParser,
  metis: MetisParser,
  matrixMarket: MatrixMarketParser,
  orLibrary: OrLibraryParser,
};

/** The layout is detected from this many lines that are not comments, within these limits. */
const SAMPLE_LIMITS = { edges: 100, lines: 2 ** 14, characters: 2 ** 20 };

const EXTENSIONS = new Map<string, GraphFormat>([
  ['.mtx', 'matrixMarket'],
  ['.graph', 'metis'],
  ['.metis', 'metis'],
]);

/** Only METIS, with all the neighbours of a node on one line, needs longer ones. */
const MAX_LINE_LENGTH = 2 ** 20;

/** The cost of parsing one byte, in the units of `forEachRangeYielding`. */
const STEPS_PER_BYTE = 4;

/** Reads an edge list, or a graph in DIMACS, METIS or Matrix Market format, gzipped or not. */
export function readGraph(source: Source, options?: ReadGraphOptions): Promise<Graph> {
  return readGraphWithInfo(source, options, createGraphFileInfo());
}

/** As `readGraph`, and records in `info` how the file was interpreted. */
export async function readGraphWithInfo(
  source: Source,
  rawOptions: ReadGraphOptions | undefined,
  info: GraphFileInfo,
): Promise<Graph> {
  const options = validateOptions(rawOptions, readGraphSchema);
  const file = getSourceName(source);
  const { sample } = info;
  const { skip = 0 } = options;
  let [edges, characters] = [0, 0];
  let parser: Parser | undefined;
  const declaredFormat = options.format ?? EXTENSIONS.get(getExtension(source));

  const createParser = (): Parser => {
    if (sample.some((text) => text.includes('\0'))) throw createEncodingError(file);
    if (!sample.some((text) => /\S/.test(text)))
      throw createFileError(file, 'is empty', 'ERR_EMPTY');
    info.format = options.format ?? detectFormat(file, sample) ?? declaredFormat ?? 'edges';
    const newParser: Parser = new PARSERS[info.format](file, options, info);
    newParser.line = skip;
    for (const text of sample) parseLine(newParser, text);
    return newParser;
  };
  await forEachLine(source, options, (text, line) => {
    if (text.length > MAX_LINE_LENGTH && declaredFormat !== 'metis') {
      if (!parser) rejectUnsupportedFormat(file, [...sample, text]);
      throw createFileError(
        file,
        `line ${line} is longer than the limit of ${MAX_LINE_LENGTH} characters`,
        'ERR_TOO_LARGE',
      );
    }
    if (parser) return parseLine(parser, text);
    if (line <= skip) return;
    sample.push(text);
    characters += text.length;
    if (!/^\s*([#%]|c\s|$)/.test(text)) edges++;
    if (
      edges >= SAMPLE_LIMITS.edges ||
      sample.length >= SAMPLE_LIMITS.lines ||
      characters >= SAMPLE_LIMITS.characters
    )
      parser = createParser();
  });
  return withAbortSignal(options.signal, (parser ?? createParser()).finish().ready());
}

function parseLine(parser: Parser, text: string): void {
  parser.line++;
  parser.read(text);
}

async function forEachLine(
  source: Source,
  options: ReadGraphOptions,
  visit: (text: string, line: number) => void,
): Promise<void> {
  const file = getSourceName(source);
  const bytes = readBytes(source, options);
  let line = 0;
  try {
    for await (const chunk of alignToLines(
      file,
      options.encoding ? transcode(file, bytes, options.encoding) : bytes,
    )) {
      if (line === 0) rejectBinaryTable(file, chunk);
      checkUtf8(file, chunk, line + 1);
      const text = chunk.includes('\r')
        ? chunk.toString().replace(/\r\n?/g, '\n')
        : chunk.toString();
      let begin = 0;
      const visitUpTo = (_: number, limit: number): void => {
        while (begin < limit) {
          const end = (text.indexOf('\n', begin) + 1 || text.length + 1) - 1;
          visit(text.slice(begin, end), ++line);
          begin = end + 1;
        }
      };
      await forEachRangeYielding(text.length, STEPS_PER_BYTE, visitUpTo, options.signal);
    }
  } finally {
    await bytes.return();
  }
}
