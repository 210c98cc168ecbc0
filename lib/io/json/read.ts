// JSON and JSON Lines, of arrays or of records.
import { forEachRangeYielding } from '../../async/yield.js';
import type { ReadOptions } from '../../schema/files.js';
import type { Chunks } from '../source.js';
import type { Blocks } from '../table/block.js';
import { BlockBuilder } from '../table/builder.js';
import { createLateKeyChecker, planJson } from './plan.js';
import { readRows } from './rows.js';

/** Numbers and labels in a block, about. */
const BLOCK_CELLS = 2 ** 17;
/** Converting a cell, in the simple steps that `forEachRangeYielding` counts. */
const STEPS_PER_CELL = 20;

export async function* readJson(
  file: string,
  bytes: Chunks,
  options: ReadOptions,
  isLines: boolean,
): Blocks {
  const batches = readRows(file, bytes, options, isLines);
  try {
    const plan = await planJson(file, batches, options, isLines);
    const { layout, shape } = plan;
    const cellsPerRow = layout.width + layout.labels.length;
    let { rows } = plan;
    let previousRowCount = 0;
    const describeRow = (index: number): string =>
      `${rows[index]?.line ? `line ${rows[index].line}, ` : ''}record ${previousRowCount + index + 1}`;
    const checkLateKey = createLateKeyChecker(plan, options, describeRow(0));
    let builder = new BlockBuilder(layout, options.dropIncomplete, describeRow);
    const addRows = (start: number, end: number): void => {
      let index = start;
      const onUnknownKey = (title: string, value: unknown): void =>
        checkLateKey(title, value, describeRow(index));
      for (; index < end; index++) {
        const cells = rows[index].problem ?? shape.getCells(rows[index].value, onUnknownKey);
        if (typeof cells === 'string') builder.reject(index, cells);
        else builder.add(cells, index);
      }
    };
    for (let blockRowCount = 0; ; ) {
      await forEachRangeYielding(
        rows.length,
        STEPS_PER_CELL * cellsPerRow,
        addRows,
        options.signal,
      );
      previousRowCount += rows.length;
      blockRowCount += rows.length;
      const next = await batches.next();
      if (next.done) break;
      rows = next.value;
      if (blockRowCount * cellsPerRow < BLOCK_CELLS) continue;
      yield builder.finish();
      builder = new BlockBuilder(layout, options.dropIncomplete, describeRow);
      blockRowCount = 0;
    }
    yield builder.finish();
  } finally {
    await batches.return();
  }
}
