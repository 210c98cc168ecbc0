// The options of `readPoints`, `openPoints` and `readGraph`.

import { type ColumnKey, columnsSchema, isColumnKey, jobSchema } from './common.js';
import type { InputOptions } from './option.js';
import { cellSchema } from './tables.js';
import {
  arrayOption,
  booleanOption,
  choiceOption,
  customOption,
  functionOption,
  integerOption,
  isString,
  stringOption,
} from './validators.js';

export const FORMATS = [
  'csv',
  'json',
  'npy',
  'parquet',
  'arrow',
  'xlsx',
  'lines',
  'fasta',
] as const;
export type Format = (typeof FORMATS)[number];

export const GRAPH_FORMATS = ['edges', 'dimacs', 'metis', 'matrixMarket', 'orLibrary'] as const;
export type GraphFormat = (typeof GRAPH_FORMATS)[number];

const FORMAT_HELP = "The file's format, if it cannot be detected";

const sourceSchema = {
  /** Cancels the read, which then rejects with the signal's reason. */
  signal: jobSchema.signal,
  /** Called with the bytes read from the source so far, and its size where that is known. */
  onBytes: functionOption<(read: number, size: number | undefined) => void>(),
};
export interface SourceOptions extends InputOptions<typeof sourceSchema> {}

const textSchema = {
  /** The encoding of text, as `TextDecoder` names it. Default: UTF-8. */
  encoding: stringOption.withFlag(
    'The encoding of text, such as windows-1252 or utf-16le (default: utf-8)',
    'NAME',
  ),
  /** One character; a space means any run of spaces and tabs. Default: detected. */
  delimiter: customOption<string>(
    'a tab, a space or one punctuation mark other than " . + -',
    (value) => isString(value) && /^[\t !#-*,/:-@[-`{-~]$/.test(value),
  ).withFlag('What separates cells: a character, tab or space', 'CHAR'),
  /** The decimal mark. Default: detected. */
  decimal: choiceOption(['.', ',']).withFlag('The decimal mark', 'MARK'),
  /** Whether delimited text has a row of names. Default: detected. */
  header: booleanOption.withFlag('The table starts with a row of names'),
  /** Lines of delimited text to skip before anything else. */
  skip: integerOption({ min: 0 }).withFlag('Lines to skip at the top of the file', 'N'),
};

/** How a table is interpreted. These options are plain data, so they can be sent to workers. */
export const tableSchema = {
  /**
   * The columns that make up a point, in order, by name or index. Unnamed columns are called '1',
   * '2' and so on. Default: the numeric ones that are not ids.
   */
  columns: columnsSchema.columns.withFlag(
    'Columns to use, by name or position from 1 (default: numbers but not ids)',
    'A,B',
  ),
  /** The element type of embeddings in binary or base64 columns. */
  dtype: columnsSchema.dtype.withFlag('The element type of binary or base64 embeddings', 'TYPE'),
  /** Columns to keep as labels and leave out of the default choice, even if they are numeric. */
  labels: arrayOption<ColumnKey>('a list of column names or positions', isColumnKey).withFlag(
    'Columns to treat as labels, even though they hold numbers',
    'A,B',
  ),
  /** The column that holds each row's weight. */
  weights: customOption<ColumnKey>('a column name or position', isColumnKey).withFlag(
    "The column that holds each row's weight",
    'COLUMN',
  ),
  /**
   * The metric that the points are for. `haversine` picks longitude and latitude, in that order;
   * `precomputed` takes no column of distances for an id, and expands one triangle of a matrix.
   * `gower` also uses text and missing cells. `levenshtein`, `jaccard` and `dtw` can read `items`.
   * The others change nothing.
   */
  metric: stringOption,
  /** Leaves out rows with a missing or malformed cell, which are otherwise an error. */
  dropIncomplete: booleanOption.withFlag('Leave out rows with a missing or malformed cell'),
  /** Values that mean a missing cell, such as -999. An empty list declares that there are none. */
  missingValues: arrayOption<number | string>(
    'a list of finite numbers and strings',
    (element) => isString(element) || Number.isFinite(element),
  ).withFlag('Values that mean a missing cell, such as -999; or none', 'A,B'),
  /** Reads each column of the file as a row. The other options then refer to the result. */
  transpose: booleanOption.withFlag('Read each column of the file as a row'),
  /** Default: detected. `csv` is any delimited text, and `json` includes JSON Lines. */
  format: choiceOption(FORMATS).withFlag(FORMAT_HELP, 'NAME'),
  /** The name of the worksheet of an .xlsx file. Required if several worksheets hold data. */
  sheet: stringOption.withFlag('The worksheet to read from an .xlsx file', 'NAME'),
  ...textSchema,
  /** The rows of the header, counting the names and those below them, such as units. */
  headerRows: integerOption({ min: 1 }).withFlag(
    'The rows of the header, counting the names and units below them',
    'N',
  ),
};

export const readSchema = {
  ...tableSchema,
  ...sourceSchema,
  /** The maximum number of threads that parse text or decode Parquet. */
  threads: jobSchema.threads,
};
/** The options that need the whole table in memory are for `readPoints` alone. */
export const readPointsSchema = { ...readSchema, ...cellSchema };
export interface ReadOptions extends InputOptions<typeof readPointsSchema> {
  /** @internal Reads every column as a label, so that no cell is an error. */
  rawCells?: boolean;
}

export const directoryOption = customOption<string>(
  'the path of a directory',
  (value) => isString(value) && value !== '',
);

export const openSchema = {
  ...readSchema,
  /** Where parsed rows are kept until `close()`. Default: `os.tmpdir()`. */
  tempDir: directoryOption,
};
export interface OpenOptions
  extends Omit<ReadOptions, keyof typeof cellSchema>,
    InputOptions<typeof openSchema> {}

export const readGraphSchema = {
  /** Default: what the file declares. An edge list that declares nothing is undirected. */
  directed: booleanOption.withFlag('An edge runs one way only'),
  /** Default: detected from the content, or for METIS from the extension `.graph` or `.metis`. */
  format: choiceOption(GRAPH_FORMATS).withFlag(FORMAT_HELP, 'NAME'),
  /** In an edge list, the columns of the endpoints and perhaps the length, by name or position. */
  columns: customOption<readonly ColumnKey[]>(
    'the names or positions of two or three columns: from, to and perhaps length',
    (value) => Array.isArray(value) && [2, 3].includes(value.length) && value.every(isColumnKey),
    'list',
  ),
  /** In an edge list, reads every key as a string. Default: only if some are not integers. */
  textKeys: booleanOption.withFlag('Keep nodes such as 007 and 7 apart, as text'),
  ...textSchema,
  ...sourceSchema,
};
export interface ReadGraphOptions extends InputOptions<typeof readGraphSchema> {}
