// Detects a source's format and dispatches to its reader, which is loaded lazily.
import { stat } from 'node:fs/promises';
import { createOptionError, ExemplarsError } from '../errors.js';
import type { Format, ReadOptions } from '../schema/files.js';
import {
  getExtension,
  getPath,
  getSourceName,
  peek,
  readBytes,
  type Source,
  toFileError,
} from './source.js';
import type { Blocks } from './table/block.js';
import { createEncodingError, transcode } from './text.js';

const HEAD_BYTES = 256;
const JSON_LINES_EXTENSIONS = ['.jsonl', '.ndjson', '.geojsonl', '.geojsons'];

/** The signatures of common unsupported formats, with advice for each. */
const UNSUPPORTED: [start: string, advice: string][] = [
  ['\xD0\xCF\x11\xE0', 'an .xls workbook, or one with a password; save it as plain .xlsx or CSV'],
  ['FEA1', 'a Feather file of version 1; save it again as version 2'],
  ['\x89HDF', 'an HDF5 file; save the table as .npy or Parquet'],
  ['\x28\xB5\x2F\xFD', 'compressed with Zstandard; decompress it first'],
  ['\xFD7zXZ', 'compressed with xz; decompress it first'],
  ['BZh91AY', 'compressed with bzip2; decompress it first'],
];

/**
 * The source's rows, block by block. `options` must have passed `validateOptions`. `isWholeFile` says
 * that the caller keeps every block, so that one block may be the whole file.
 */
export async function* readBlocks(
  source: Source,
  options: ReadOptions = {},
  isWholeFile = false,
): Blocks {
  const name = getSourceName(source);
  const bytes = readBytes(source, options);
  try {
    const path = getPath(source);
    if (path !== undefined && (await stat(path)).isDirectory()) {
      yield* (await import('./parquet/read.js')).readParquet(name, path, options, isWholeFile);
      return;
    }
    const decoded = options.encoding ? transcode(name, bytes, options.encoding) : bytes;
    const { head, chunks } = await peek(decoded, HEAD_BYTES);
    const extension = getExtension(source);
    const format = options.format ?? detectFormat(name, extension, head.subarray(0, HEAD_BYTES));
    if (format === 'lines' || format === 'fasta') {
      const problem = `"${format}" applies only with the metric levenshtein, jaccard or dtw`;
      throw createOptionError('format', problem);
    }
    if (format === 'csv') {
      const { readDelimited } = await import('./delimited/read.js');
      yield* readDelimited(name, chunks, options);
    } else if (format === 'json') {
      const { readJson } = await import('./json/read.js');
      yield* readJson(name, chunks, options, JSON_LINES_EXTENSIONS.includes(extension));
    } else {
      const { getPathOrContents } = await import('./seekable.js');
      const from = await getPathOrContents(source, chunks);
      if (format === 'npy')
        yield* (await import('./npy/read.js')).readNpy(name, from, options, isWholeFile);
      else if (format === 'arrow')
        yield* (await import('./arrow/read.js')).readArrow(name, from, options);
      else if (format === 'xlsx')
        yield* (await import('./xlsx/read.js')).readXlsx(name, from, options);
      else yield* (await import('./parquet/read.js')).readParquet(name, from, options, isWholeFile);
    }
  } catch (error) {
    throw toFileError(name, error);
  } finally {
    await bytes.return();
  }
}

function detectFormat(name: string, extension: string, head: Buffer): Format {
  const start = head.toString('latin1');
  if (start.startsWith('\x93NUMPY') || extension === '.npy') return 'npy';
  if (start.startsWith('PAR1\x15') || extension === '.parquet') return 'parquet';
  if (start.startsWith('ARROW1\0') || start.startsWith('\xFF\xFF\xFF\xFF')) return 'arrow';
  if (start.startsWith('PK\x03\x04')) return 'xlsx';
  const advice = UNSUPPORTED.find(([signature]) => start.startsWith(signature))?.[1];
  if (advice) throw new ExemplarsError('ERR_FILE_FORMAT', `${name}: is ${advice}`);
  if (start.slice(0, 4).includes('\0')) throw createEncodingError(name);
  if (['.json', '.geojson', ...JSON_LINES_EXTENSIONS].includes(extension)) return 'json';
  if (['.csv', '.tsv'].includes(extension)) return 'csv';
  return /^\s*(\{\s*"|\[\s*[-\d"[\]{])/.test(head.toString()) ? 'json' : 'csv';
}
