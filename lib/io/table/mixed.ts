// A table for `gower` or `allowMissing`. A missing cell is NaN, and a category is its index in
// `layout.categories`. Columns may be sparse, so their roles are decided on all rows.

import { forEachItemYielding } from '../../async/yield.js';
import { assertDistinctColumns } from '../../data/columns.js';
import type { Feature, Label, Layout } from '../../data/layout.js';
import { createOptionError, describeValue, ExemplarsError } from '../../errors.js';
import type { ColumnKey } from '../../schema/common.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkMatrixSize } from '../limits.js';
import { readRowBlocks } from '../rows.js';
import { getSourceName, type Source } from '../source.js';
import { checkColumns } from './audit.js';
import { type Blocks, getLabel, packLabels, type RowBlock, toBlock } from './block.js';
import { appendDropped, indexInFile } from './dropped.js';
import { inferKind } from './fields.js';
import { createNoRowsError } from './layout.js';
import * as mixed from './mixed-column.js';
import { findColumns, isPosition } from './names.js';
import { createNoColumnsError, REASONS } from './plan.js';
import { StatisticsAccumulator } from './statistics.js';

/** The cells that are not missing, from the start of a column, that decide its type. */
const SAMPLE_CELLS = 128;
/** With fewer cells, all categories may differ by chance. */
const MIN_IDENTIFIER_CELLS = 5;
/** Names and titles repeat now and then. */
const MIN_IDENTIFIER_SHARE = 0.95;
/** Reasons from the first rows or from declared types, for which numbers are categories. */
const CATEGORY_REASONS = [REASONS.code, 'a category'];
/** Reasons from the first rows that all rows overrule. */
const PROVISIONAL_REASONS = [
  ...[REASONS.number, REASONS.text, REASONS.boolean, REASONS.empty, 'beside an embedding'],
  ...CATEGORY_REASONS,
];

type UsedColumn = Feature & mixed.DecodedColumn;

export async function* readMixedBlocks(source: Source, options: ReadOptions): Blocks {
  const file = getSourceName(source);
  const blocks: RowBlock[] = [];
  const dropped: number[] = [];
  let rowCount = 0;
  for await (const block of readRowBlocks(source, { ...options, rawCells: true })) {
    if (block.layout.width > 0)
      throw createOptionError('transpose', `does not apply to ${file} with missing or mixed cells`);
    blocks.push(block);
    appendDropped(dropped, rowCount, block.dropped);
    rowCount += block.rows;
    checkMatrixSize(file, rowCount * block.layout.fields, block.labelBytes.length);
  }
  if (rowCount === 0) throw createNoRowsError(file, dropped.length);
  const reader = new MixedReader(blocks, rowCount, dropped, options);
  yield* reader.packBlocks(await reader.planLayout());
}

class MixedReader {
  readonly #raw: Layout;
  readonly #names: string[];
  readonly #isGower: boolean;
  readonly #used: UsedColumn[] = [];
  #weights?: UsedColumn;

  constructor(
    private readonly blocks: readonly RowBlock[],
    private readonly rowCount: number,
    private readonly dropped: readonly number[],
    private readonly options: ReadOptions,
  ) {
    this.#raw = blocks[0].layout;
    this.#names = this.#raw.labels.map(({ name }) => name);
    this.#isGower = options.metric === 'gower';
  }

  async planLayout(): Promise<Layout> {
    const { columns, weights } = this.options;
    const [raw, names] = [this.#raw, this.#names];
    const askedLabels = this.#findColumns(this.options.labels);
    const [weightPosition] = this.#findColumns(weights === undefined ? [] : [weights]);
    const unassigned = [...names.keys()].filter(
      (position) => !askedLabels.includes(position) && position !== weightPosition,
    );
    // As in every call, names given to unnamed columns label them in order.
    const isRenamed =
      !raw.columns &&
      columns?.length === unassigned.length &&
      columns.every((key) => typeof key === 'string' && !isPosition(key));
    if (isRenamed)
      for (const [index, key] of columns.entries()) names[unassigned[index]] = `${key}`;
    const positions = columns ? this.#findColumns(columns) : unassigned;
    const categorical = this.#findColumns(this.options.categorical);
    const reasons = names.map((_, position): string | undefined =>
      askedLabels.includes(position) ? 'as asked' : 'not among the columns',
    );
    for (const position of positions) {
      const result = await (categorical.includes(position)
        ? this.#decode(position, 'category')
        : this.#readColumn(position, !columns));
      if (typeof result === 'string') reasons[position] = result;
      else this.#used.push(result);
    }
    if (this.#used.length === 0) throw createNoColumnsError(raw.file, names, reasons);
    const unused = categorical.find((position) => !positions.includes(position));
    if (unused !== undefined)
      throw createOptionError(
        'categorical',
        `lists "${names[unused]}", which is not among the columns used`,
      );
    if (weightPosition !== undefined) this.#weights = await this.#decode(weightPosition, 'number');
    const numeric = this.#listNumericColumns();
    assertDistinctColumns(numeric.map(({ name }) => name));

    const toFeature = ({ name, position }: Feature): Feature => ({ name, position, length: 0 });
    const features = this.#used.map(toFeature);
    const isLabel = ({ position }: Label): boolean =>
      askedLabels.includes(position) || !numeric.some((column) => column.position === position);
    const labels = raw.labels
      .filter(isLabel)
      .map((label) => ({ ...label, reason: reasons[label.position] as string }));
    const layout: Layout = {
      ...raw,
      width: features.length,
      columns: raw.columns && features.map(({ name }) => name),
      features,
      labels,
      askedLabels: askedLabels.map((position) =>
        labels.findIndex((label) => label.position === position),
      ),
      weights: this.#weights && toFeature(this.#weights),
      categories: this.#used.map(({ categories }) => categories),
      inference: columns ? undefined : { labels: [], emptyColumns: [] },
    };
    await this.#auditNumbers(layout);
    // Unnamed columns keep their positions as names, by which a model finds them in another file.
    return { ...layout, columns: features.map(({ name }) => name) };
  }

  async *packBlocks(layout: Layout): Blocks {
    const { dropIncomplete, signal } = this.options;
    const columns = this.#listNumericColumns();
    let row = 0;
    for (const block of this.blocks) {
      const numbers = new Float64Array(block.rows * columns.length);
      const [texts, dropped]: [string[], number[]] = [[], [...block.dropped]];
      const droppedLabels = new Map<number, string[]>();
      let rows = 0;
      const packRow = (blockRow: number): void => {
        const cells = columns.map(({ values }) => values[row]);
        const labels = layout.labels.map(({ position }) => getLabel(block, blockRow, position));
        if (dropIncomplete && cells.some(Number.isNaN)) {
          dropped.push(indexInFile(block.dropped, blockRow));
          droppedLabels.set(dropped[dropped.length - 1], labels);
        } else {
          if (this.#weights && Number.isNaN(cells.at(-1)))
            throw this.#createCellError(this.#weights, row, 'missing', 'a weight');
          numbers.set(cells, rows++ * columns.length);
          for (const label of labels) texts.push(label);
        }
        row++;
      };
      const rowSteps = 4 * columns.length + mixed.STEPS_PER_CELL * layout.labels.length;
      await forEachItemYielding(block.rows, rowSteps, packRow, signal);
      dropped.sort((a, b) => a - b);
      yield { ...toBlock(layout, { rows, numbers, ...packLabels(texts) }, dropped), droppedLabels };
    }
  }

  #findColumns(keys: readonly ColumnKey[] = []): number[] {
    return findColumns(this.#raw.file, this.#names, keys);
  }

  #listNumericColumns(): UsedColumn[] {
    return this.#weights ? [...this.#used, this.#weights] : this.#used;
  }

  /** The decoded column, or with `isOptional` the reason to leave it out. */
  async #readColumn(position: number, isOptional: boolean): Promise<UsedColumn | string> {
    const { name, reason } = this.#raw.labels[position];
    const sample = await this.#sampleCells(position);
    const kind = inferKind(sample);
    const isDate = kind === 'text' && 2 * sample.filter(mixed.isDateText).length >= sample.length;
    if (kind === 'list' && !(this.#isGower && isOptional)) {
      const problem = `holds lists, which cannot be read with missing or mixed cells; name other `;
      const message = [`${this.#raw.file}: column "${name}" ${problem}`, { option: 'columns' }];
      throw new ExemplarsError('ERR_NOT_A_NUMBER', message);
    }
    const isCategory = kind !== 'number' || CATEGORY_REASONS.includes(reason);
    if (isOptional) {
      if (!PROVISIONAL_REASONS.includes(reason)) return reason;
      if (isDate) return REASONS.date;
      if (kind === 'empty') return 'empty';
      if (kind === 'list') return 'lists';
      if (isCategory && !this.#isGower) return kind === 'number' ? reason : REASONS[kind];
    }
    const isNumeric = !this.#isGower || !isCategory || kind === 'empty';
    const column = await this.#decode(
      position,
      isDate ? 'date' : isNumeric ? 'number' : 'category',
    );
    const { categories, validCount } = column;
    const isIdentifier =
      validCount >= MIN_IDENTIFIER_CELLS &&
      (categories?.length ?? 0) >= MIN_IDENTIFIER_SHARE * validCount;
    return isOptional && isIdentifier ? 'mostly unique' : column;
  }

  async #sampleCells(position: number): Promise<string[]> {
    const isMissingText = mixed.createMissingTest(this.options, this.blocks[0], 'number');
    const sample: string[] = [];
    for (const block of this.blocks) {
      const addCell = (row: number): void => {
        if (sample.length === SAMPLE_CELLS) return;
        const text = getLabel(block, row, position);
        if (!isMissingText(text)) sample.push(text);
      };
      if (sample.length === SAMPLE_CELLS) break;
      await forEachItemYielding(block.rows, mixed.STEPS_PER_CELL, addCell, this.options.signal);
    }
    return sample;
  }

  async #decode(position: number, type: mixed.CellType): Promise<UsedColumn> {
    const decoded = await mixed.decodeColumn(
      this.blocks,
      this.rowCount,
      position,
      type,
      this.options,
    );
    const column = { name: this.#names[position], position, length: 0, ...decoded };
    if (!decoded.firstMalformed || this.options.dropIncomplete) return column;
    const { row, text } = decoded.firstMalformed;
    throw this.#createCellError(column, row, describeValue(text), `a ${type}`, text);
  }

  #createCellError(
    { name }: Feature,
    row: number,
    actual: string,
    expected: string,
    text?: string,
  ) {
    const location = `row ${indexInFile(this.dropped, row)} (counting from 0), column "${name}"`;
    return new ExemplarsError('ERR_INCOMPLETE_ROW', [
      `${this.#raw.file}: ${location} is ${actual}; expected ${expected}. `,
      ['To leave out incomplete rows, use ', { option: 'dropIncomplete', value: true }],
      text ? ['; if that means a missing cell, ', { option: 'missingValues', value: [text] }] : '',
      text && this.#isGower
        ? ['; if the column holds categories, ', { option: 'categorical', value: [name] }]
        : '',
    ]);
  }

  /** Looks for sentinels such as -999, and where the columns' units matter, for identifiers. */
  async #auditNumbers(layout: Layout): Promise<void> {
    const statistics = [];
    for (const { values, categories, validCount } of this.#used) {
      const present = new Float64Array(categories || validCount === 0 ? 1 : validCount);
      let count = 0;
      const copyValue = (row: number): void => {
        if (!Number.isNaN(values[row])) present[count++] = values[row];
      };
      await forEachItemYielding(categories ? 0 : values.length, 2, copyValue, this.options.signal);
      const accumulator = new StatisticsAccumulator(1);
      await accumulator.addRows(present, this.options);
      statistics.push(...accumulator.getColumns());
    }
    checkColumns(layout, { labels: [], columns: statistics }, this.options);
  }
}
