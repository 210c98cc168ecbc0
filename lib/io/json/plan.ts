// Decides the layout of JSON from its first rows, and checks the keys that appear after them.

import type { Layout } from '../../data/layout.js';
import { ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { referToOption, registerNote } from '../messages.js';
import { isNumeric } from '../table/cells.js';
import { type Cells, isNumericList } from '../table/fields.js';
import { createNoRowsError, getItemCellType, isMixedTable } from '../table/layout.js';
import { planLayout } from '../table/plan.js';
import { planFeatureLayout } from './geojson.js';
import { createSyntaxError, type Row, type RowBatches } from './rows.js';
import { findShape, type Shape } from './shapes.js';

export interface JsonPlan {
  layout: Layout;
  shape: Shape;
  sampleCells: Cells[];
  /** The rows of data that have been taken from the batches. */
  rows: Row[];
}

/** The first rows determine the columns: this many, or fewer if they are long. */
const SAMPLE_ROWS = 128;
const SAMPLE_BYTES = 2 ** 15;
const MIN_SAMPLE_ROWS = 8;
/** A column that the options name is searched for in this much text, which is held meanwhile. */
const MAX_SEARCH_BYTES = 2 ** 24;
const MAX_LATE_KEY_NOTES = 5;

export async function planJson(
  file: string,
  batches: RowBatches,
  options: ReadOptions,
  isLines: boolean,
): Promise<JsonPlan> {
  const rows: Row[] = [];
  let [rowIndex, byteCount] = [0, 0];
  const takeRow = async (): Promise<Row | undefined> => {
    while (rowIndex === rows.length) {
      const next = await batches.next();
      if (next.done) return undefined;
      for (const row of next.value) rows.push(row);
    }
    byteCount += rows[rowIndex].bytes;
    return rows[rowIndex++];
  };
  const sample: unknown[] = [];
  while (rowIndex < SAMPLE_ROWS && (rowIndex < MIN_SAMPLE_ROWS || byteCount <= SAMPLE_BYTES)) {
    const row = await takeRow();
    if (!row) break;
    if (!row.problem) sample.push(row.value);
  }
  if (rows.length === 0) throw createNoRowsError(file);
  if (rows[0].problem && (!isLines || sample.length === 0)) throw createSyntaxError(file, rows[0]);

  /** Adds the next row that has an unknown key to the sample. */
  const extendSample = async ({ getCells }: Shape): Promise<boolean> => {
    let hasNewKey = false;
    while (!hasNewKey && byteCount < MAX_SEARCH_BYTES && sample.length < 2 * SAMPLE_ROWS) {
      const row = await takeRow();
      if (!row) break;
      getCells(row.value, () => {
        hasNewKey = true;
      });
      if (hasNewKey) sample.push(row.value);
    }
    return hasNewKey;
  };
  const isArrayOneCell =
    options.rawCells && !options.columns && getItemCellType(options) === 'list';
  for (;;) {
    const shape = findShape(file, sample, isArrayOneCell);
    const { titles, getCells } = shape;
    const firstRow = shape.hasHeader ? 1 : 0;
    const sampleCells = sample
      .slice(firstRow)
      .map((value) => getCells(value))
      .filter((cells) => typeof cells !== 'string');
    try {
      const layout = shape.isGeoJson
        ? planFeatureLayout(file, titles, sampleCells, options)
        : planLayout({ file, titles, rows: sampleCells }, options);
      return { layout, shape, sampleCells, rows: rows.slice(firstRow) };
    } catch (error) {
      if (Object(error).code !== 'ERR_UNKNOWN_COLUMN' || !(await extendSample(shape))) throw error;
    }
  }
}

/** Returns a function that rejects a late key which would have been used, and notes any other. */
export function createLateKeyChecker(
  { layout, shape, sampleCells }: JsonPlan,
  options: ReadOptions,
  firstLocation: string,
): (title: string, value: unknown, location: string) => void {
  const { file, features, notes } = layout;
  const hasEmbedding = features.some(({ length }) => length > 0);
  const [notedTitles, plannedTitles] = [new Set<string>(), new Set<string>()];
  const wouldBeUsed = (title: string, value: unknown): boolean => {
    const isCandidate = isNumericList(value) || (!hasEmbedding && isNumeric(value));
    if (!isCandidate || shape.isGeoJson || plannedTitles.has(title)) return false;
    const position = shape.titles.length;
    const rows = [...sampleCells, Object.assign([], { [position]: value })];
    const extended = planLayout({ file, titles: [...shape.titles, title], rows }, options);
    plannedTitles.add(title);
    return extended.features.some((feature) => feature.position === position);
  };
  return (title, value, location) => {
    if (options.columns) return;
    const isMixed = isMixedTable(options);
    if (isMixed ? options.metric === 'gower' || isNumeric(value) : wouldBeUsed(title, value)) {
      throw new ExemplarsError('ERR_AMBIGUOUS', [
        `${file}: key "${title}" first appears at ${location}, and is missing from `,
        [`${firstLocation}. Name the columns to use in `, referToOption('columns')],
        isMixed
          ? ''
          : [`; if "${title}" is one of them, add `, { option: 'dropIncomplete', value: true }],
      ]);
    }
    if (notedTitles.size === MAX_LATE_KEY_NOTES || notedTitles.has(title)) return;
    notedTitles.add(title);
    const finding = `Key "${title}" first appears at ${location}. To keep it, name it in `;
    notes.push(registerNote(layout, finding, referToOption('labels'), '.'));
  };
}
