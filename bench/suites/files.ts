import { execFileSync } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { readPoints } from 'exemplars/io';
import { npyFile, parquetFile, textFile, writeWithPandas } from '../data/tables.js';
import { type Bench, benchCase, type Contender, python } from '../index.js';

const [MB, GB] = [1e6, 1e9];
const NPY_HEADER_BYTES = 128;
const COMMAND = fileURLToPath(new URL('../../dist/cli/main.cjs', import.meta.url));

const names = (width: number): string[] => Array.from({ length: width }, (_, index) => `x${index}`);
const prices = (numbers: number[]): string[] => numbers.map((value) => (100 * value).toFixed(2));

function sumMagnitudes(numbers: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < numbers.length; index++) sum += Math.abs(numbers[index]);
  return sum;
}

/** The usual JavaScript way, which the native fast path replaces. */
async function papaParse({ path }: { path: string }, { time }: Bench) {
  const { default: Papa } = await import('papaparse');
  const read = () =>
    new Promise<{ rows: number; sum: number }>((resolve, error) => {
      const total = { rows: -1, sum: 0 };
      const step = ({ data }: { data: string[] }): void => {
        if (total.rows++ >= 0) total.sum += sumMagnitudes(data.map(Number));
      };
      const complete = (): void => resolve(total);
      Papa.parse(createReadStream(path), { delimiter: ',', step, complete, error });
    });
  return time(read);
}

function reading(
  name: string,
  file: () => Promise<string>,
  peers: Record<string, Contender<{ path: string }>>,
  dropIncomplete = false,
) {
  return benchCase({
    name,
    input: async () => ({ path: await file() }),
    agree: { rows: 0, sum: 1e-9 },
    slow: name.includes('GB'),
    contenders: {
      async exemplars({ path }, { time, threads }) {
        const { data, shape } = await time(() => readPoints(path, { threads, dropIncomplete }));
        return {
          rows: shape[0],
          sum: sumMagnitudes(data),
          'matrix MB': Math.round(data.byteLength / MB),
        };
      },
      ...peers,
    },
  });
}

const csvPeers = (options = {}) => ({
  'pandas read_csv': python('files.py', 'csv', { engine: 'c', ...options }),
  'pandas read_csv, pyarrow engine': python('files.py', 'csv', { engine: 'pyarrow', ...options }),
});

const parquetPeers = { 'pandas read_parquet': python('files.py', 'parquet') };

const fullPrecision = (name: string, bytes: number) => () =>
  textFile(name, bytes, 20, names(20).join(), (numbers) => numbers.join());

const labelled =
  (name: string, bytes: number, gapEvery = Number.POSITIVE_INFINITY) =>
  () =>
    textFile(name, bytes, 8, ['name', ...names(8)].join(), (numbers, row) =>
      [
        `customer ${row}`,
        ...prices(numbers).with(3, (row + 1) % gapEvery === 0 ? '' : '1.5'),
      ].join(),
    );

/** With no environment, since NODE_EXTRA_CA_CERTS and the like slow both sides by as much. */
async function run(args: string[], { time }: Bench) {
  await time(() => execFileSync(process.execPath, args, { env: {} }));
  return {};
}

export const cases = [
  reading('CSV, 1 GB, 17 digits', fullPrecision('read-full-1gb.csv', GB), csvPeers()),
  reading('CSV, 1 GB, names and 2 decimals', labelled('read-labelled-1gb.csv', GB), csvPeers()),
  reading('CSV, 100 MB, 17 digits', fullPrecision('read-full.csv', 100 * MB), {
    ...csvPeers(),
    'Papa Parse': papaParse,
  }),
  reading('CSV, 1 MB, names and 2 decimals', labelled('read-small.csv', MB), csvPeers()),
  reading(
    'CSV, 100 MB, 1% of rows incomplete',
    labelled('read-gaps.csv', 100 * MB, 100),
    csvPeers({ drop: true }),
    true,
  ),
  reading(
    'CSV, 100 MB, integers of 1 to 5 digits',
    () =>
      textFile('read-integers.csv', 100 * MB, 8, names(8).join(), (numbers) =>
        numbers.map((value) => Math.floor(10 ** ((10 * Math.abs(value)) % 5))).join(),
      ),
    csvPeers(),
  ),
  reading('.npy, 1 GB, float32', () => npyFile('read-1gb.npy', GB, 384), {
    'numpy.load': python('files.py', 'npy'),
    async 'fs.readFile'({ path }, { time }) {
      const bytes = await time(() => readFile(path));
      const data = new Float32Array(bytes.buffer, bytes.byteOffset + NPY_HEADER_BYTES);
      return { rows: data.length / 384, sum: sumMagnitudes(data) };
    },
  }),
  reading(
    'JSON Lines, 100 MB of embeddings',
    () =>
      textFile('read-embeddings.jsonl', 100 * MB, 384, '', (embedding, row) =>
        JSON.stringify({ text: `sentence ${row}`, embedding }),
      ),
    { 'pandas read_json': python('files.py', 'json_lines') },
  ),
  reading(
    'Parquet, 1,000,000 × 16, 8 row groups',
    () => parquetFile('read.parquet', 1e6, 16),
    parquetPeers,
  ),
  ...(['snappy', 'zstd'] as const).flatMap((codec) => [
    reading(
      `Parquet, 1,000,000 × 16, ${codec}`,
      () => writeWithPandas('table', codec),
      parquetPeers,
    ),
    reading(
      `Parquet, 100,000 embeddings of 384, ${codec}`,
      () => writeWithPandas('embeddings', codec),
      parquetPeers,
    ),
  ]),
  reading('.xlsx, 50,000 × 10', () => writeWithPandas('worksheet', 'xlsx'), {
    'pandas read_excel': python('files.py', 'xlsx'),
  }),
  benchCase({
    name: 'The command on a small file',
    input: async () => ({ path: await labelled('read-tiny.csv', 10_000)() }),
    contenders: {
      'exemplars medoid': ({ path }, bench) => run([COMMAND, 'medoid', path], bench),
      'node -e 0': (_, bench) => run(['-e', '0'], bench),
    },
  }),
];
