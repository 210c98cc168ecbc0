// A source's rows, after the steps that are the same for every format.

import type { ReadOptions } from '../schema/files.js';
import { readBlocks } from './blocks.js';
import { getSourceName, type Source } from './source.js';
import type { Blocks } from './table/block.js';
import { isDistanceMatrix } from './table/layout.js';
import { filterMissingValues, listMissingNumbers } from './table/missing.js';

/** As `readBlocks`, with `transpose` and `missingValues` applied and condensed matrices expanded. */
export async function* readRowBlocks(
  source: Source,
  options: ReadOptions,
  isWholeFile = false,
): Blocks {
  let blocks = options.transpose
    ? readTransposed(source, options)
    : readBlocks(source, options, isWholeFile);
  if (listMissingNumbers(options).length > 0) blocks = filterMissingValues(blocks, options);
  if (isDistanceMatrix(options)) {
    blocks = (await import('./table/triangle.js')).expandCondensed(blocks, options);
  }
  yield* blocks;
}

async function* readTransposed(source: Source, options: ReadOptions): Blocks {
  const { transposeBlocks } = await import('./table/transpose.js');
  const rawBlocks = readBlocks(source, { ...options, rawCells: true });
  yield* transposeBlocks(getSourceName(source), rawBlocks, options);
}
