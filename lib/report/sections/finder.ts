// The table in which a reader searches for any row. The browser draws it from JSON.

import { mapYielding } from '../../async/map.js';
import { formatInteger, formatTruncatedList, pluralize, truncateEnd } from '../../display.js';
import type { Assignment } from '../analysis/members.js';
import { sampleStratified } from '../analysis/sample.js';
import { TopK } from '../analysis/top-k.js';
import type { FinderColumn } from '../charts/figures.js';
import { html, type Markup } from '../html/markup.js';
import type { ReportOptions } from '../input/options.js';
import type { Rows } from '../input/rows.js';
import { formatLabel } from '../input/text.js';
import { encodeFinder, type FinderContent } from './finder-encoding.js';
import { renderSection, roundValue } from './section.js';
import { distinguishHeading } from './table.js';
import { getDistanceHeading, getDistanceUnit } from './units.js';

/** Up to this many rows, the table holds all of them. */
export const MAX_FINDER_ROWS = 50_000;
const MAX_DROPPED_ROWS = 10_000;
/** Of more rows, it holds this many that fit worst. */
const WORST_ROWS = 1000;
const MAX_LABEL_COLUMNS = 6;
/** With more cells than this, the rows' own values are left out. */
const MAX_VALUE_CELLS = 200_000;
const [DISTANCE_DIGITS, VALUE_DIGITS] = [4, 7];
const MAX_LISTED_DROPPED = 20;

export interface FinderInput {
  distances: Float64Array;
  /** The rows that the page names elsewhere. */
  namedRows: readonly number[];
  /** The input columns that the page shows. */
  columns: readonly number[];
  /** The result's own columns, for some ascending rows. */
  createColumns(selected: readonly number[]): Promise<FinderColumn[]>;
}

/** The section takes at most about `maxBytes`. */
export async function renderFinder(
  input: FinderInput,
  rows: Rows,
  options: ReportOptions,
  maxBytes: number,
): Promise<Markup> {
  for (let rowLimit = MAX_FINDER_ROWS; ; rowLimit = Math.ceil(rowLimit / 2)) {
    const selected = await selectRows(input, rowLimit, rows);
    const content = await collectContent(input, selected, rows, options);
    const isLastAttempt = rowLimit <= 2 * WORST_ROWS;
    const encoded = await encodeFinder(content, maxBytes, isLastAttempt, rows.job.signal);
    if (!encoded) continue;
    const scope =
      selected.length === rows.count
        ? `Holds ${rows.count > 1 ? `all ${formatInteger(rows.count)} rows` : 'the only row'}; the limit is ${formatInteger(MAX_FINDER_ROWS)}.`
        : `Holds ${formatInteger(selected.length)} of the ${formatInteger(rows.count)} rows: those that this page lists, the ${formatInteger(WORST_ROWS)} that fit worst, and an even sample.`;
    return renderSection({
      id: 'find',
      title: 'Find a row',
      caption: 'Search by any label or by row number. Select a heading to sort by it.',
      body: html`<div class="finder">${encoded.script}</div>`,
      footnote: [scope, encoded.note, describeDropped(options)].filter(Boolean).join(' '),
    });
  }
}

/** The column of each row's cluster, group or main archetype. */
export async function createGroupColumn(
  heading: string,
  { labels }: Assignment,
  selected: readonly number[],
  getGroup: (label: number) => [name: string, color: string],
  { job }: Rows,
): Promise<FinderColumn> {
  const present = new Set<number>();
  await mapYielding(selected, (row) => present.add(labels[row]), job.signal);
  const sortedLabels = Int32Array.from(present).sort();
  const positions = new Map<number, number>();
  const addGroup = (label: number, position: number): [string, string] => {
    positions.set(label, position);
    return getGroup(label);
  };
  const groups = await mapYielding(sortedLabels, addGroup, job.signal);
  const getPosition = (row: number): number => positions.get(labels[row]) as number;
  const values = await mapYielding(selected, getPosition, job.signal);
  return { heading, kind: 'group', groups, values };
}

export async function createDistanceColumn(
  heading: string,
  distances: Float64Array,
  selected: readonly number[],
  rows: Rows,
): Promise<FinderColumn> {
  const unit = getDistanceUnit(rows);
  const getValue = (row: number): number =>
    roundValue(distances[row] / unit, DISTANCE_DIGITS, true);
  const values = await mapYielding(selected, getValue, rows.job.signal);
  return { heading: getDistanceHeading(heading, rows), kind: 'distance', values };
}

/** At most `rowLimit` rows, in ascending order. */
async function selectRows({ distances, namedRows }: FinderInput, rowLimit: number, rows: Rows) {
  if (rows.count <= rowLimit) return Array.from({ length: rows.count }, (_, row) => row);
  const worst = new TopK(WORST_ROWS);
  await rows.forEach((row) => {
    worst.offer(row, distances[row]);
  });
  const required = [...new Set([...namedRows, ...worst.getSortedItems()])].sort((a, b) => a - b);
  // Sample ranks among the other rows, and merge the required ones in.
  const ranks = sampleStratified(
    rows.count - required.length,
    Math.max(rowLimit - required.length, 0),
  );
  const selected: number[] = [];
  let passedCount = 0;
  for (const rank of ranks) {
    while (required[passedCount] <= rank + passedCount) selected.push(required[passedCount++]);
    selected.push(rank + passedCount);
  }
  return selected.concat(required.slice(passedCount));
}

async function collectContent(
  input: FinderInput,
  selected: readonly number[],
  rows: Rows,
  { dropped = [], droppedLabels = {} }: ReportOptions,
): Promise<FinderContent> {
  const { signal } = rows.job;
  const droppedCount = Math.min(dropped.length, MAX_DROPPED_ROWS);
  const indices = await mapYielding(selected, (row) => rows.indexOf(row), signal);
  for (let index = 0; index < droppedCount; index++) indices.push(Number(dropped[index]));
  const resultColumns = await input.createColumns(selected);
  const reserved = ['row', ...resultColumns.map(({ heading }) => heading)];

  const labelCount = Math.max(MAX_LABEL_COLUMNS, rows.listedLabelCount ?? 0);
  const labelColumns: FinderContent['labelColumns'] = [];
  for (const [name, column] of rows.labels.slice(0, labelCount)) {
    const getText = (row: number): string => truncateEnd(formatLabel(column.at(row)));
    const values = await mapYielding(selected, getText, signal);
    const droppedColumn = Object.hasOwn(droppedLabels, name) ? droppedLabels[name] : [];
    for (let index = 0; index < Math.min(droppedCount, droppedColumn.length); index++)
      values.push(truncateEnd(formatLabel(droppedColumn.at(index))));
    labelColumns.push({ heading: distinguishHeading(name, reserved), kind: 'text', values });
  }

  const valueColumns: FinderColumn[] = [];
  const { data, columns: width } = rows.displayed;
  const hasValues = selected.length * input.columns.length <= MAX_VALUE_CELLS;
  for (const column of hasValues ? input.columns : []) {
    const getValue = (row: number) => roundValue(data[row * width + column], VALUE_DIGITS, true);
    const heading = distinguishHeading(rows.getColumnName(column), reserved);
    const values = await mapYielding(selected, getValue, signal);
    valueColumns.push({ heading, kind: 'number', values });
  }
  const indexColumn: FinderColumn = { heading: 'row', kind: 'index', values: indices };
  return { keptCount: selected.length, indexColumn, labelColumns, resultColumns, valueColumns };
}

function describeDropped({ dropped = [], indexOf }: ReportOptions): string | false {
  if (dropped.length === 0) return false;
  const numbers = Array.from(dropped, (index, rank) =>
    rank < MAX_LISTED_DROPPED ? `${index}` : '',
  );
  const list = formatTruncatedList(numbers, MAX_LISTED_DROPPED);
  const [verb, pronoun] = dropped.length > 1 ? ['were', 'them'] : ['was', 'it'];
  const scope =
    dropped.length > MAX_DROPPED_ROWS ? `the first ${formatInteger(MAX_DROPPED_ROWS)}` : pronoun;
  const numbering = indexOf ? '' : ' The other rows are numbered as if those were not in the file.';
  return `${pluralize(dropped.length, 'incomplete row')} of the file ${verb} dropped: ${list}. Search for “dropped” to see ${scope}.${numbering}`;
}
