// A table of input rows, with their labels and values.

import { mapYielding } from '../../async/map.js';
import { formatInteger, formatNumbers, formatSourceValue, truncateMiddle } from '../../display.js';
import { DTYPES, type DType, getDType } from '../../schema/dtypes.js';
import { html, type Markup } from '../html/markup.js';
import { NAME_COLUMNS, type Rows } from '../input/rows.js';
import { nameEmptyLabel } from '../input/text.js';
import { renderSection } from './section.js';

/** A formatted number, or else a label. */
type Cell = string | { label: string };

/** The rows that belong to one archetype or cluster. */
export interface RowGroup {
  name: string;
  color?: string;
  /** Each has one cell for each of the table's `statistics`. */
  entries: { row: number; statistics: string[] }[];
}

export interface RowTable {
  title: string;
  caption: string;
  heading: string;
  statistics: string[];
  /** The columns whose values are shown. */
  columns: readonly number[];
  groups: RowGroup[];
}

export async function renderRowTable(table: RowTable, rows: Rows): Promise<Markup> {
  const { heading, statistics, columns, groups } = table;
  const { listedLabelCount = NAME_COLUMNS } = rows;
  const getHeading = (name: string): string =>
    distinguishHeading(name, [heading, 'row', ...statistics]);
  const labelNames = rows.labels.slice(0, listedLabelCount).map(([name]) => getHeading(name));
  const columnNames = columns.map((column) => getHeading(rows.getColumnName(column)));
  // The statistics follow the first label, so that a phone shows them without scrolling.
  const arrangeCells = (labels: string[], middle: string[], values: string[]): Cell[] => [
    ...labels.map((label): Cell => ({ label })).toSpliced(1, 0, ...middle),
    ...values,
  ];
  const listedRows = groups.flatMap(({ entries }) => entries.map(({ row }) => row));
  const dtype = getDType(rows.displayed.data);
  const formatColumn = (column: number): string[] => {
    const cells = listedRows.map((row) => rows.getValues(row)[column]);
    return formatPresent(cells, (values) => formatCells(values, dtype));
  };
  const values = await mapYielding(columns, formatColumn, rows.job.signal);
  const getCells = ({ row, statistics }: RowGroup['entries'][number]): Cell[] =>
    arrangeCells(
      rows.getLabels(row, listedLabelCount),
      [`${rows.indexOf(row)}`, ...statistics],
      values.map((column) => column[listedRows.indexOf(row)]),
    );
  const addLines = (group: RowGroup) => ({ ...group, lines: group.entries.map(getCells) });
  const body = renderTable(
    [heading, ...arrangeCells(labelNames, ['row', ...statistics], columnNames)],
    await mapYielding(groups, addLines, rows.job.signal),
  );
  return renderSection({ ...table, body, footnote: describeOmittedColumns(columns, rows) });
}

/** The first of `headings` is that of the groups' names. */
export function renderTable(
  headings: readonly Cell[],
  groups: readonly { name: string; color?: string; lines: Cell[][] }[],
): Markup {
  const renderHeading = (cell: Cell, index: number): Markup => {
    const [name, isText] = typeof cell === 'string' ? [cell, index === 0] : [cell.label, true];
    return html`<th class="${isText ? 'text' : 'number'}" title="${name}">${name}</th>`;
  };
  const renderCell = (cell: Cell): Markup =>
    typeof cell === 'string'
      ? html`<td>${cell}</td>`
      : html`<td class="text"><bdi>${cell.label}</bdi></td>`;
  const bodies = groups.map(({ name, color, lines }) => {
    const chip = color && html`<i class="chip" style="--color:${color}"></i>`;
    const renderLine = (cells: Cell[], index: number): Markup =>
      html`<tr><th class="text">${index === 0 && [chip, name]}</th>${cells.map(renderCell)}</tr>`;
    return html`<tbody>${lines.map(renderLine)}</tbody>\n`;
  });
  return html`<div class="scroll" tabindex="0"><table>
<thead><tr>${headings.map(renderHeading)}</tr></thead>
${bodies}</table></div>`;
}

/** The heading of an input column, which must differ from those that the page adds. */
export function distinguishHeading(name: string, addedHeadings: readonly string[]): string {
  const isTaken = addedHeadings.some((heading) => heading.toLowerCase() === name.toLowerCase());
  return isTaken ? `${name} (in the data)` : truncateMiddle(nameEmptyLabel(name));
}

/** Applies `format` to the values that are not NaN, which stands for a missing cell. */
export function formatPresent(values: number[], format: (values: number[]) => string[]): string[] {
  const texts = format(values.filter((value) => !Number.isNaN(value))).values();
  return values.map((value) => (Number.isNaN(value) ? 'missing' : `${texts.next().value}`));
}

/** Prints short decimals exactly, and rounds a column of full-precision values. */
function formatCells(values: number[], dtype: DType): string[] {
  const sourceTexts = values.map((value) => formatSourceValue(value, dtype));
  const isShort = (value: number, index: number): boolean => {
    const digits = sourceTexts[index].replace(/^[-0.]+|\.|e.*/g, '');
    return Number.isInteger(value) || digits.length < DTYPES[dtype].displayDigits;
  };
  return values.every(isShort) ? sourceTexts : formatNumbers(values);
}

/** Says which columns a table or a profile leaves out, if any. */
export function describeOmittedColumns(columns: readonly number[], rows: Rows): string | false {
  const columnCount = rows.displayed.columns;
  if (columns.length === 0 || columns.length === columnCount) return false;
  return `Shows the ${columns.length} of ${formatInteger(columnCount)} columns that stand out most.`;
}
