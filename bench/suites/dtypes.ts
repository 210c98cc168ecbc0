// Narrow types against their float32 copy, and packing rows against a hand-written loop.
import { kMedoids, medoid, type Points } from 'exemplars';
import { runAdmitted } from '../../lib/data/admission.js';
import { decodeValues } from '../../lib/data/encoded.js';
import { packPoints } from '../../lib/data/points.js';
import type { InputDType } from '../../lib/schema/dtypes.js';
import { type Answer, type Bench, benchCase, glossEmbeddings, head } from '../index.js';

type Embeddings = ReturnType<typeof glossEmbeddings>;
type Options = { dtype?: InputDType; threads: number };
type Call = (points: Points, options: Options) => Promise<Answer>;

const K = 20;
const PACKED_ROWS = 200;

/** Rounds towards zero. Sentence embeddings do not overflow. */
function toHalfBits(value: number): number {
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(value))), -14);
  const significand = Math.floor(Math.abs(value) * 2 ** (10 - exponent));
  return (value < 0 ? 0x8000 : 0) + ((exponent + 14) << 10) + significand;
}

const QUANTIZERS = {
  float16: (values: Float32Array) => Uint16Array.from(values, toHalfBits),
  int8: (values: Float32Array) => Int8Array.from(values, (value) => Math.round(400 * value)),
  bit: (values: Float32Array) =>
    Uint8Array.from({ length: values.length / 8 }, (_, byte) =>
      values.subarray(8 * byte, 8 * byte + 8).reduce((bits, value) => 2 * bits + +(value > 0), 0),
    ),
};

const findMedoid =
  (metric: 'cosine' | 'euclidean'): Call =>
  async (points, options) => {
    const { index, energy } = await medoid(points, { ...options, metric });
    return { index, loss: energy };
  };

const findClusters =
  (metric: 'cosine' | 'hamming'): Call =>
  async (points, options) => {
    const { medoids, loss } = await kMedoids(points, { ...options, metric, k: K });
    return { index: medoids[0], loss };
  };

function createNarrowCase(
  dtype: keyof typeof QUANTIZERS,
  name: string,
  call: Call,
  rows: number,
  width: 384 | 768 = 384,
) {
  return benchCase({
    name: `${dtype}, ${name}, ${rows.toLocaleString('en-US')} × ${width}`,
    input: () => {
      const { data, shape } = head(glossEmbeddings(width), rows);
      const bytes = new Uint8Array(QUANTIZERS[dtype](data).buffer);
      return { bytes, floats: decodeValues({ bytes, dtype }), shape };
    },
    contenders: {
      [`exemplars, ${dtype}`]: ({ bytes, shape }, { time, threads }) =>
        time(() => call({ data: bytes, shape }, { dtype, threads })),
      'exemplars, float32 copy': ({ floats, shape }, { time, threads }) =>
        time(() => call({ data: floats, shape }, { threads })),
    },
    agree: { index: 0, loss: 0 },
  });
}

const toBlobs = ({ data, shape: [rows, width] }: Embeddings): Buffer[] =>
  Array.from({ length: rows }, (_, row) =>
    Buffer.from(data.slice(row * width, (row + 1) * width).buffer),
  );

/** The usual loop over BLOBs, whose offsets need not be aligned. */
function copyBlob(blob: Buffer, data: Float32Array, offset: number): void {
  for (let j = 0; j < blob.length / 4; j++) data[offset + j] = blob.readFloatLE(4 * j);
}

function viewBlob(blob: Buffer): Float32Array {
  return new Float32Array(blob.buffer, blob.byteOffset, blob.length / 4);
}

type CopyRow<Row> = (row: Row, data: Float32Array, offset: number) => void;

function createPackingCase<Row>(
  name: string,
  width: 384 | 768,
  createRows: (blobs: Buffer[]) => Row[],
  options: { columns?: string[]; dtype?: InputDType },
  loops: Record<string, CopyRow<Row>>,
) {
  type Pack = (rows: Row[]) => Promise<{ data: unknown }> | { data: unknown };
  const timePacking =
    (pack: Pack) =>
    async ({ points }: { points: Embeddings }, { time }: Bench): Promise<Answer> => {
      const rows = createRows(toBlobs(points));
      const { data } = await time(() => pack(rows));
      return { sum: (data as Float32Array).reduce((sum, value) => sum + value, 0) };
    };
  const packByHand = (copyRow: CopyRow<Row>) => (rows: Row[]) => {
    const data = new Float32Array(rows.length * width);
    for (let row = 0; row < rows.length; row++) copyRow(rows[row], data, row * width);
    return { data };
  };
  return benchCase({
    name: `packing ${PACKED_ROWS} ${name} of ${width} columns`,
    input: () => ({ points: head(glossEmbeddings(width), PACKED_ROWS) }),
    contenders: {
      exemplars: timePacking((rows) => {
        const callOptions = { ...options };
        return runAdmitted('pack', rows, callOptions, () => packPoints(rows, callOptions));
      }),
      ...Object.fromEntries(
        Object.entries(loops).map(([name, copyRow]) => [name, timePacking(packByHand(copyRow))]),
      ),
    },
    agree: { sum: 0 },
  });
}

function createPackingCases(width: 384 | 768) {
  const createRecords = (blobs: Buffer[]): { embedding: number[] }[] =>
    JSON.parse(JSON.stringify(blobs.map((blob, id) => ({ id, embedding: [...viewBlob(blob)] }))));
  const createTexts = (blobs: Buffer[]): string[] => blobs.map((blob) => blob.toString('base64'));
  return [
    createPackingCase(
      'records',
      width,
      createRecords,
      { columns: ['embedding'] },
      {
        'a loop over values': ({ embedding }, data, offset) => {
          for (let j = 0; j < embedding.length; j++) data[offset + j] = embedding[j];
        },
        'a loop of set': ({ embedding }, data, offset) => data.set(embedding, offset),
      },
    ),
    createPackingCase(
      'BLOBs',
      width,
      (blobs) => blobs,
      { dtype: 'float32' },
      {
        'a loop over values': copyBlob,
        'a loop of set': (blob, data, offset) => data.set(viewBlob(blob), offset),
      },
    ),
    createPackingCase(
      'base64 rows',
      width,
      createTexts,
      { dtype: 'float32' },
      {
        'a loop over values': (text, data, offset) =>
          copyBlob(Buffer.from(text, 'base64'), data, offset),
        'a loop of set': (text, data, offset) =>
          data.set(viewBlob(Buffer.from(text, 'base64')), offset),
      },
    ),
  ];
}

export const cases = [
  ...(['float16', 'int8'] as const).flatMap((dtype) => [
    createNarrowCase(dtype, 'medoid, cosine', findMedoid('cosine'), 1000),
    createNarrowCase(dtype, 'medoid, cosine', findMedoid('cosine'), 50_000),
    createNarrowCase(dtype, 'medoid, euclidean', findMedoid('euclidean'), 5000),
    createNarrowCase(dtype, 'kMedoids, cosine', findClusters('cosine'), 2000),
  ]),
  createNarrowCase('bit', 'kMedoids, hamming', findClusters('hamming'), 200),
  createNarrowCase('bit', 'kMedoids, hamming', findClusters('hamming'), 500, 768),
  createNarrowCase('bit', 'kMedoids, hamming', findClusters('hamming'), 2000),
  createNarrowCase('bit', 'kMedoids, hamming', findClusters('hamming'), 5000, 768),
  createNarrowCase('bit', 'kMedoids, hamming', findClusters('hamming'), 5000),
  ...createPackingCases(384),
];
