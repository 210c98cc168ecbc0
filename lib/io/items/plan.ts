// Decides whether a file's items are single cells or rows of numbers, and which column holds them.

import { stat } from 'node:fs/promises';
import type { Label, Layout } from '../../data/layout.js';
import { formatTruncatedList } from '../../display.js';
import { describeValue, ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { readRowBlocks } from '../rows.js';
import { getExtension, getPath, type Source } from '../source.js';
import { getLabel, type RowBlock } from '../table/block.js';
import { toList, toNumber } from '../table/cells.js';
import { findColumns } from '../table/names.js';
import { REASONS } from '../table/plan.js';
import { isIdName } from '../table/roles.js';
import { hasItemLines } from './lines.js';

/** The rows that decide what a column holds. */
const SAMPLE_ROWS = 128;
const MAX_LISTED_COLUMNS = 10;

/** False where each item is a row of numbers: a series, or the bits of a set. */
export async function hasItemCells(source: Source, options: ReadOptions): Promise<boolean> {
  const { metric, columns, dtype, format, transpose } = options;
  if (metric === 'levenshtein' || hasItemLines(source, options)) return true;
  if (dtype || transpose || format === 'npy' || getExtension(source) === '.npy') return false;
  if (columns && (columns.length > 1 || /^\d+-\d+$/.test(`${columns[0]}`))) return false;
  const path = getPath(source);
  const stats = path === undefined ? undefined : await stat(path).catch(() => undefined);
  // A pipe cannot be read twice.
  if (!stats?.isFile() && !stats?.isDirectory())
    return metric === 'jaccard' || !!columns || format === 'json';
  if (columns) return true;
  const sampleOptions = { ...options, rawCells: true, onBytes: undefined };
  for await (const block of readRowBlocks(source, sampleOptions)) {
    const labels = listUnassigned(block.layout, options);
    if (labels.some((label) => holdsLists(block, label))) return true;
    return metric === 'jaccard' && labels.filter((label) => holdsBits(block, label)).length < 2;
  }
  return true;
}

/** The position of the column of items, among those of a block of raw cells. */
export function findItemColumn(block: RowBlock, options: ReadOptions): number {
  const { file, labels } = block.layout;
  const names = labels.map(({ name }) => name);
  let candidates = listUnassigned(block.layout, options);
  if (options.columns) {
    candidates = findColumns(file, names, options.columns).map((position) => labels[position]);
  } else if (candidates.length > 1) {
    const isText = ({ name, reason }: Label) => reason === REASONS.text && !isIdName(name);
    const hasLists = (label: Label) => options.metric !== 'levenshtein' && holdsLists(block, label);
    candidates = candidates.filter(candidates.some(hasLists) ? hasLists : isText);
  }
  if (candidates.length === 1) return candidates[0].position;
  const choices = (candidates.length > 0 ? candidates : labels).map(({ name }) =>
    describeValue(name),
  );
  throw new ExemplarsError('ERR_AMBIGUOUS', [
    `${file}: ${options.metric} compares one column; name one of `,
    [`${formatTruncatedList(choices, MAX_LISTED_COLUMNS)} in `, { option: 'columns' }],
  ]);
}

function listUnassigned({ file, labels }: Layout, options: ReadOptions): Label[] {
  const { labels: keys = [], weights } = options;
  const names = labels.map(({ name }) => name);
  const assigned = findColumns(file, names, weights === undefined ? keys : [...keys, weights]);
  return labels.filter(({ position }) => !assigned.includes(position));
}

function sampleCells(block: RowBlock, { position }: Label): string[] {
  const length = Math.min(block.rows, SAMPLE_ROWS);
  return Array.from({ length }, (_, row) => getLabel(block, row, position)).filter(Boolean);
}

function holdsLists(block: RowBlock, label: Label): boolean {
  const cells = sampleCells(block, label);
  return 2 * cells.filter(toList).length > cells.length;
}

function holdsBits(block: RowBlock, label: Label): boolean {
  const values = sampleCells(block, label).map((cell) => toNumber(cell, '.'));
  return values.length > 0 && values.every((value) => value === 0 || value === 1);
}
