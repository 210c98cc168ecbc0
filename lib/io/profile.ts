// Describes a table that cannot be read as points: its columns, and what is missing from them.

import type { Layout } from '../data/layout.js';
import type { ReadOptions } from '../schema/files.js';
import { readBlocks } from './blocks.js';
import { getSourceName, type Source } from './source.js';
import { getLabel } from './table/block.js';
import { isMissing, isNumeric, toNumber } from './table/cells.js';
import { isNumericList } from './table/fields.js';
import { createNoRowsError } from './table/layout.js';
import { listMissingNumbers, listMissingTexts } from './table/missing.js';

export interface TableProfile extends Pick<Layout, 'notes' | 'noteParts'> {
  rowCount: number;
  /** The rows with another number of cells, which are not counted otherwise. */
  malformedRowCount: number;
  columns: { name: string; kind: string; missingCount: number; textCount: number }[];
  firstRows: string[][];
}

/** Iterates over `source` more than once. Only the command line calls it, so it does not yield. */
export async function profileTable(
  source: Source,
  options: ReadOptions,
  firstRowCount: number,
): Promise<TableProfile> {
  const raw = { ...options, rawCells: true, dropIncomplete: true, transpose: false };
  try {
    return await countCells(source, raw, firstRowCount);
  } catch (error) {
    if (Object(error).code !== 'ERR_AMBIGUOUS') throw error;
    // Cells are shown as they are written, so any decimal mark will do.
    return countCells(source, { ...raw, decimal: '.' }, firstRowCount).catch(() =>
      countCells(source, { ...raw, decimal: '.', header: false }, firstRowCount),
    );
  }
}

async function countCells(
  source: Source,
  options: ReadOptions,
  firstRowCount: number,
): Promise<TableProfile> {
  const [missingTexts, missingNumbers] = [listMissingTexts(options), listMissingNumbers(options)];
  let profile: TableProfile | undefined;
  for await (const block of readBlocks(source, options)) {
    const { labels, notes, noteParts, decimal } = block.layout;
    profile ??= {
      rowCount: 0,
      malformedRowCount: 0,
      columns: labels.map(({ name, reason }) => ({
        name,
        kind: reason,
        missingCount: 0,
        textCount: 0,
      })),
      firstRows: [],
      notes,
      noteParts,
    };
    profile.rowCount += block.rows;
    profile.malformedRowCount += block.dropped.length;
    for (let row = 0; row < block.rows; row++) {
      const cells = labels.map((_, label) => getLabel(block, row, label));
      if (profile.firstRows.length < firstRowCount) profile.firstRows.push(cells);
      for (const [index, cell] of cells.entries()) {
        const column = profile.columns[index];
        const isListed =
          missingTexts.has(cell) ||
          (missingNumbers.length > 0 && missingNumbers.includes(toNumber(cell, decimal)));
        if (isListed || isMissing(cell)) column.missingCount++;
        else if (!isNumeric(cell) && !isNumericList(cell)) column.textCount++;
      }
    }
  }
  if (!profile?.columns.length) throw createNoRowsError(getSourceName(source));
  return profile;
}
