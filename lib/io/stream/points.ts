import { forEachRangeYielding } from '../../async/yield.js';
import { allocateArray, packIndices } from '../../data/arrays.js';
import { findPartitionPoint } from '../../data/search.js';
import { type PackedStored, RUN_JOB, StoredPoints } from '../../data/stored.js';
import { runFileJob } from '../../native/job.js';
import type { CallName, NativeRequest, NativeResult } from '../../schema/calls.js';
import type { JobOptions } from '../../schema/common.js';
import { DTYPES, promoteDTypes } from '../../schema/dtypes.js';
import type { Numbers } from '../../schema/validators.js';
import { numbersOption } from '../../schema/validators.js';
import { Table } from '../points.js';
import { packLabels } from '../table/block.js';
import { appendDropped, indexInFile } from '../table/dropped.js';
import type { LabelBlock } from '../table/labels.js';
import { getRowLabels, type StoredLabels } from './labels.js';
import { type Part, toNativeDataset } from './part.js';

/** Consecutive rows of an opened set, from row `first` on. */
export type PointBlock = Table & { readonly first: number };

/** A block is large enough to amortize a call on it, and small enough to build without blocking the event loop. */
const BLOCK_NUMBERS = 2 ** 20;
const MAX_BLOCK_ROWS = 2 ** 15;

/** The result of `openPoints`. */
export class PointFiles extends StoredPoints {
  /** The rows that `dropIncomplete` left out, counting the files' rows of data from 0. */
  readonly dropped: readonly number[];
  readonly #parts: readonly Part[];
  /** The first row of each part. */
  readonly #starts: number[] = [];

  constructor(parts: readonly Part[]) {
    const rows = parts.reduce((sum, part) => sum + part.rows, 0);
    const dtype = promoteDTypes(parts.map(({ storage }) => storage.dtype));
    super(rows, parts[0].layout, dtype);
    this.#parts = parts;
    const dropped: number[] = [];
    let start = 0;
    for (const part of parts) {
      this.#starts.push(start);
      appendDropped(dropped, start, part.dropped);
      start += part.rows;
    }
    this.dropped = dropped;
  }

  /** A row's index among the files' rows of data. It differs only if rows were dropped. */
  indexInFile(row: number): number {
    return indexInFile(this.dropped, row);
  }

  /** Copies of these rows, with their labels and weights. */
  async pick(rows: Numbers): Promise<Table> {
    const listed = numbersOption.validate(rows, 'rows');
    const indices =
      listed.length > 0 ? await packIndices(listed, this.shape[0], 'rows') : undefined;
    const rowIndices = indices ?? new Float64Array(0);
    return this.#runChecked(this.#parts, async () => {
      const { values, weights } = await this.#gather(this.#parts, 0, rowIndices);
      return new Table(values, this.layout, await this.#readLabels(rowIndices), [], weights);
    });
  }

  /** All rows in order, a few megabytes at a time: for `predict`, `transform` and the like. */
  async *blocks(): AsyncGenerator<PointBlock, void> {
    let reading: Promise<PointBlock> | undefined = this.#readBlock(0);
    while (reading) {
      const block: PointBlock = await reading;
      const end = block.first + block.shape[0];
      reading = end < this.shape[0] ? this.#readBlock(end) : undefined;
      reading?.catch(() => {}); // It is awaited later, unless the caller stops.
      yield block;
    }
  }

  /** Closes the files and frees the temporary ones, once the calls that are reading have ended. */
  async close(): Promise<void> {
    await Promise.all(this.#parts.map((part) => part.close()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  override [RUN_JOB]<Name extends CallName>(
    name: Name,
    request: { points: PackedStored },
    options: JobOptions,
  ): Promise<NativeResult<Name>> {
    const points = toNativeDataset(this.#parts, request.points);
    return this.#runChecked(this.#parts, () =>
      runFileJob(name, { ...request, points } as NativeRequest<Name>, options),
    );
  }

  /** A change to a file replaces any error that it has caused. */
  async #runChecked<Result>(parts: readonly Part[], work: () => Promise<Result>): Promise<Result> {
    const check = (): Promise<unknown> => Promise.all(parts.map((part) => part.check()));
    await check();
    return work().finally(check);
  }

  #findPart(row: number): { part: Part; start: number } {
    const index =
      findPartitionPoint(this.#starts.length, (index) => this.#starts[index] <= row) - 1;
    return { part: this.#parts[index], start: this.#starts[index] };
  }

  async #readBlock(first: number): Promise<PointBlock> {
    const { part, start } = this.#findPart(first);
    const labels = await part.labels?.readBlockContaining(first - start);
    const maxRows = Math.min(Math.ceil(BLOCK_NUMBERS / this.shape[1]), MAX_BLOCK_ROWS);
    const indices = new Float64Array(labels?.rows ?? Math.min(maxRows, start + part.rows - first));
    for (let row = 0; row < indices.length; row++) indices[row] = first + row;
    const { values, weights } = await this.#runChecked([part], () =>
      this.#gather([part], start, indices),
    );
    const labelBlocks = hasSameLabels(part, this)
      ? labels && [{ ...labels, firstRow: 0 }]
      : await this.#readLabels(indices);
    return Object.assign(new Table(values, this.layout, labelBlocks ?? [], [], weights), { first });
  }

  async #gather(parts: readonly Part[], start: number, indices: Float64Array) {
    const { shape, dtype, layout } = this;
    const [rows, columns] = shape;
    const values = allocateArray(DTYPES[dtype].ArrayType, indices.length * columns, 'rows');
    const weights = layout.weights && new Float64Array(indices.length);
    const points = toNativeDataset(parts, { rows, columns, dtype }, start);
    await runFileJob('gatherRows', { points, indices, values, weights });
    return { values, weights };
  }

  async #readLabels(indices: Float64Array): Promise<LabelBlock[]> {
    const { layout } = this;
    if (layout.labels.length === 0) return [];
    const blocks: LabelBlock[] = [{ layout, firstRow: 0, ...packLabels([]) }];
    for (let index = 0; index < indices.length; ) {
      const { part, start } = this.#findPart(indices[index]);
      const stored = (await part.labels?.readBlockContaining(
        indices[index] - start,
      )) as StoredLabels;
      const [low, from] = [start + stored.firstRow, index];
      while (indices[index] >= low && indices[index] < low + stored.rows) index++;
      await forEachRangeYielding(index - from, 100 * layout.labels.length, (first, end) => {
        const rows = Array.from(indices.subarray(from + first, from + end));
        const texts = rows.flatMap((row) => getRowLabels(stored, row - start, layout));
        blocks.push({ layout, firstRow: from + first, ...packLabels(texts) });
      });
    }
    return blocks;
  }
}

function hasSameLabels(part: Part, { layout }: PointFiles): boolean {
  const { labels } = part.layout;
  return (
    labels.length === layout.labels.length &&
    labels.every(({ name }, index) => name === layout.labels[index].name)
  );
}
