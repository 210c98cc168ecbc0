// A directory of parts, as Spark, Hive, Dask, DuckDB and pyarrow write it.
import { readdir, stat } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { unescape as decodePercent } from 'node:querystring';
import { ExemplarsError } from '../../errors.js';
import { type PartSource, readRange } from './part.js';

const PART_EXTENSIONS = ['.parquet', '.parq', '.pq'];
/** Such as _SUCCESS, _temporary and .part-0.crc. A partition key may start with an underscore. */
const HIDDEN_NAME = /^(\.|_[^=]*$)/;
/** These tables keep deleted and superseded rows in their parts. */
const TRANSACTION_LOGS: [pattern: RegExp, formatName: string][] = [
  [/^_delta_log$/, 'a Delta Lake'],
  [/^\.hoodie$/, 'an Apache Hudi'],
  [/\.metadata\.json$/, 'an Apache Iceberg'],
];
const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** The parts in the order of their paths, as in pandas, and the other files that are not hidden. */
export async function listParts(
  directory: string,
): Promise<{ sources: PartSource[]; skippedPaths: string[] }> {
  const sources: PartSource[] = [];
  const skippedPaths: string[] = [];
  for (const relativePath of (await readdir(directory, { recursive: true })).sort()) {
    const segments = relativePath.split(sep);
    assertNoTransactionLog(directory, segments[segments.length - 1]);
    if (segments.some((segment) => HIDDEN_NAME.test(segment))) continue;
    const path = join(directory, relativePath);
    const stats = await stat(path);
    if (!stats.isFile() || stats.size === 0) continue;
    const source = { name: path, from: path, partition: parsePartition(segments.slice(0, -1)) };
    // Hive and Athena write parts with no extension.
    const isPart =
      PART_EXTENSIONS.includes(extname(path).toLowerCase()) ||
      Buffer.from(await readRange(source, 0, Math.min(stats.size, 4))).toString() === 'PAR1';
    if (isPart) sources.push(source);
    else skippedPaths.push(relativePath);
  }
  if (sources.length > 0) return { sources, skippedPaths };
  const message = `${directory}: is a directory with no Parquet files; expected a file`;
  throw new ExemplarsError('ERR_FILE_ACCESS', message);
}

function assertNoTransactionLog(directory: string, entryName: string): void {
  const formatName = TRANSACTION_LOGS.find(([pattern]) => pattern.test(entryName))?.[1];
  if (!formatName) return;
  throw new ExemplarsError(
    'ERR_FILE_FORMAT',
    `${directory}: is ${formatName} table, whose parts may hold deleted rows; export it as Parquet`,
  );
}

/** The keys and values of directory names such as "year=2024". */
function parsePartition(segments: readonly string[]): PartSource['partition'] {
  const partition: PartSource['partition'] = new Map();
  for (const segment of segments) {
    const [, key, value] = /^([^=]+)=(.*)$/.exec(segment) ?? [];
    if (key)
      partition.set(decodePercent(key), value === NULL_PARTITION ? null : decodePercent(value));
  }
  return partition;
}
