// Checks, on all rows, the choice of columns that `planLayout` made from the first rows.

import type { Layout } from '../../data/layout.js';
import { formatPercent } from '../../display.js';
import { ExemplarsError } from '../../errors.js';
import { getMetricTraits } from '../../native/metrics.js';
import type { ReadOptions } from '../../schema/files.js';
import { referToOption, registerNote } from '../messages.js';
import type { Blocks, RowBlock } from './block.js';
import { checkLabels, LabelScanner, type LabelTally, mergeTallies } from './label-audit.js';
import { getColumnName } from './layout.js';
import { describeIdentifier, isCounter, isDateSerial, mayBeId } from './roles.js';
import { findFarValues, isConventional } from './sentinels.js';
import { type ColumnStatistics, mergeStatistics, StatisticsAccumulator } from './statistics.js';

/** A column with more than this share of the variance determines the result almost alone. */
const DOMINANT_SHARE = 0.95;
/** The share at which a likely identifier is rejected. Two unnamed columns are usually x and y. */
const REJECTED_SHARE = { counter: DOMINANT_SHARE, other: 0.99, unnamedPair: 0.999 };
const MAX_LISTED_SENTINELS = 10;

interface NamedStatistics extends ColumnStatistics {
  name: string;
}

/** What all rows of a file show. It is plain data, so that workers can send it. */
export interface RowSummary {
  labels: LabelTally[];
  /** Empty for a file whose numbers need no check. */
  columns: ColumnStatistics[];
}

/** Summarizes the blocks of one file. */
export class ColumnAudit {
  #layout?: Layout;
  #labels?: LabelScanner;
  #statistics?: StatisticsAccumulator;

  /** A bare matrix has no choice of columns to check, so it is measured only on request. */
  constructor(
    private readonly options: ReadOptions,
    private readonly measuresMatrix = false,
  ) {}

  /** Passes the blocks on. */
  async *observe(blocks: Blocks): Blocks {
    for await (const block of blocks) {
      await this.addBlock(block);
      yield block;
    }
  }

  async addBlock(block: RowBlock): Promise<void> {
    this.#layout ??= block.layout;
    const { features, width, isMatrix, isDistances } = this.#layout;
    this.#labels ??= new LabelScanner(this.#layout, this.options);
    await this.#labels.addBlock(block);
    if (isDistances || (isMatrix && !this.measuresMatrix)) return;
    if (!features.some(({ length }) => length === 0)) return;
    this.#statistics ??= new StatisticsAccumulator(width);
    await this.#statistics.addRows(block.data, this.options);
  }

  summarize(): RowSummary {
    return { labels: this.#labels?.tallies ?? [], columns: this.#statistics?.getColumns() ?? [] };
  }

  finish(): void {
    if (this.#layout) checkColumns(this.#layout, this.summarize(), this.options);
  }
}

/** The summary of two consecutive files with the same columns. */
export function mergeSummaries(earlier: RowSummary, later: RowSummary): RowSummary {
  return {
    labels: mergeTallies(earlier.labels, later.labels),
    columns: mergeStatistics(earlier.columns, later.columns),
  };
}

/** Throws if a guess would determine the result. Adds lesser findings to the layout. */
export function checkColumns(layout: Layout, summary: RowSummary, options: ReadOptions): void {
  checkLabels(layout, summary.labels);
  const columns = summary.columns.map((column, index) => ({
    name: getColumnName(layout, index),
    ...column,
  }));
  const hasNoSentinels = options.missingValues?.every((value) => value === 'none');
  if (!hasNoSentinels) checkSentinels(layout, columns, options);
  const mapping = getMetricTraits(options.metric)?.mapping;
  if (options.metric === 'gower') return;
  if (columns.length <= 1 || mapping === 'sphere' || mapping === 'identity') return;
  if (layout.inference) checkIdentifiers(layout, columns);
  const { name, variance } = findMaxVariance(columns);
  const share = variance / sumVariances(columns);
  if (share > DOMINANT_SHARE) layout.dominantColumn = { name, share };
}

function findMaxVariance(columns: readonly NamedStatistics[]): NamedStatistics {
  return columns.reduce((best, column) => (column.variance > best.variance ? column : best));
}

function sumVariances(columns: readonly NamedStatistics[]): number {
  return columns.reduce((sum, { variance }) => sum + variance, 0);
}

/** Once some sentinels are listed, only conventional ones are still suspected. */
function checkSentinels(
  layout: Layout,
  columns: readonly NamedStatistics[],
  { missingValues = [] }: ReadOptions,
): void {
  const counts = new Map<number, number>();
  const columnNames = new Map<number, string>();
  for (const column of columns) {
    for (const { value, count } of findFarValues(column)) {
      if (missingValues.length > 0 && !isConventional(value)) continue;
      counts.set(value, (counts.get(value) ?? 0) + count);
      if (counts.get(value) !== 1 && !columnNames.has(value)) columnNames.set(value, column.name);
    }
  }
  if (columnNames.size === 0) return;
  const findings = [...columnNames].slice(0, MAX_LISTED_SENTINELS);
  const advice = [
    findings
      .map(
        ([value, name]) =>
          `${value} is repeated, and far from the other values of column "${name}"`,
      )
      .join('; '),
    layout.categories
      ? '. To read such cells as missing, use '
      : '. To leave out such rows as missing, use ',
    { option: 'missingValues', value: [...missingValues, ...findings.map(([value]) => value)] },
    layout.categories ? '' : [' with ', { option: 'dropIncomplete', value: true }],
  ];
  if (!layout.inference) {
    layout.notes.push(registerNote(layout, advice, '.'));
    return;
  }
  throw new ExemplarsError('ERR_AMBIGUOUS', [
    [`${layout.file}: `, advice, '; to keep them, '],
    missingValues.length > 0
      ? ['name the columns in ', referToOption('columns')]
      : ['use ', { option: 'missingValues', value: [] }],
  ]);
}

function checkIdentifiers(layout: Layout, columns: readonly NamedStatistics[]): void {
  const hasNames = layout.columns !== undefined;
  const describeColumn = (column: NamedStatistics): string | undefined =>
    describeIdentifier(hasNames ? column.name : undefined, column, column === columns[0]);
  const suspect = findMaxVariance(columns);
  // Two identifiers may share the variance. Without names, they are as likely to be coordinates.
  const others = columns.filter(
    (column) => column !== suspect && !(hasNames && describeColumn(column)),
  );
  const share = suspect.variance / (suspect.variance + sumVariances(others));
  const role = describeColumn(suspect);
  const isUnnamedPair = !hasNames && columns.length === 2;
  const kind = isCounter(suspect) ? 'counter' : isUnnamedPair ? 'unnamedPair' : 'other';
  if (role && others.length > 0 && share > REJECTED_SHARE[kind]) {
    throw new ExemplarsError('ERR_AMBIGUOUS', [
      `${layout.file}: column "${suspect.name}" looks like ${role} and holds ` +
        `${formatPercent(suspect.variance / sumVariances(columns))} of the variance. `,
      [
        'To exclude it, use ',
        { option: 'labels', value: [...listAskedLabels(layout), suspect.name] },
      ],
      ['; to use it, name the columns in ', referToOption('columns')],
    ]);
  }
  // An identifier in small units matters once the columns are standardized.
  const addNote = (column: NamedStatistics | undefined, finding: string): void => {
    if (!column) return;
    const advice = { option: 'labels', value: [...listAskedLabels(layout), column.name] };
    const text = `Column "${column.name}" ${finding}. If it is one, use `;
    layout.notes.push(registerNote(layout, text, advice, '.'));
  };
  const rising = columns.find((column, index) => mayBeId(column.name, column, index === 0));
  const date = columns.find((column) => column !== rising && isDateSerial(column.name, column));
  addNote(rising, 'only rises, as an id would');
  addNote(date, 'looks like a date serial');
}

function listAskedLabels({ labels, askedLabels }: Layout): string[] {
  return askedLabels.map((index) => labels[index].name);
}
