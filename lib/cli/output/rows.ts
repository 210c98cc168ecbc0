// Formats rows of the input.
import type { Layout } from '../../data/layout.js';
import { formatSourceValue, pluralize } from '../../display.js';
import { getColumnName } from '../../io/table/layout.js';
import { getDType } from '../../schema/dtypes.js';
import type { Rows } from '../input/table.js';
import { formatTable, type TableColumn } from './table.js';

/** How much of a wide file the terminal shows. */
export const MAX_LISTED_NAMES = 30;
const MAX_FEATURE_LINES = 40;
const MAX_FEATURE_COLUMNS = 12;
const MAX_LABEL_COLUMNS = 4;

/** A name for each number of a point. */
export function getFeatureNames(layout: Layout): string[] {
  const getName = (_: unknown, index: number): string => `column ${getColumnName(layout, index)}`;
  return layout.columns ?? Array.from({ length: layout.width }, getName);
}

export function getRowLabels({ layout, getLabel }: Rows, row: number): Record<string, string> {
  return Object.fromEntries(layout.labels.map(({ name }, label) => [name, getLabel(row, label)]));
}

/** The numbers of a point, with the text of each category, and null for a missing cell. */
export function getRowCells({ points, layout }: Rows, row: number): (number | string | null)[] {
  return Array.from(points.row(row), (value, column) =>
    Number.isNaN(value) ? null : (layout.categories?.[column]?.[value] ?? value),
  );
}

function formatFeature(rows: Rows, row: number, column: number): string {
  const cell = getRowCells(rows, row)[column] ?? '';
  return typeof cell === 'string' ? cell : formatSourceValue(cell, getDType(rows.points.data));
}

/** The rows' indices, their labels and, if they are few, their features. */
export function getRowColumns(rows: Rows, showsFeatures = true, omittedLabel?: string) {
  const { layout } = rows;
  const mapRows = (getCell: (row: number) => string): string[] =>
    Array.from({ length: rows.points.shape[0] }, (_, row) => getCell(row));
  const labels = [...layout.labels.entries()]
    .filter(([, { name }]) => name !== omittedLabel)
    .slice(0, MAX_LABEL_COLUMNS);
  const names = showsFeatures && layout.width <= MAX_FEATURE_COLUMNS ? getFeatureNames(layout) : [];
  return [
    { title: 'index', cells: mapRows((row) => `${rows.getFileIndex(row)}`) },
    ...labels.map(([label, { name }]) => ({
      title: name,
      cells: mapRows((row) => rows.getLabel(row, label)),
      isText: true,
    })),
    ...names.map((title, column) => ({
      title,
      cells: mapRows((row) => formatFeature(rows, row, column)),
      isText: layout.categories?.[column] !== undefined,
    })),
  ] satisfies TableColumn[];
}

/** The first of the rows, with a line for each column. */
export async function formatFirstRow(rows: Rows): Promise<string[]> {
  const { layout } = rows;
  const names = layout.isDistances ? [] : getFeatureNames(layout);
  const shownNames = names.length > MAX_FEATURE_LINES ? names.slice(0, MAX_FEATURE_COLUMNS) : names;
  const labels = layout.labels.slice(0, MAX_LISTED_NAMES);
  const entries = [
    ...labels.map(({ name }, label) => [name, rows.getLabel(0, label)]),
    ...shownNames.map((name, column) => [name, formatFeature(rows, 0, column)]),
  ];
  if (entries.length === 0) return [];
  const table = await formatTable([
    { title: 'column', cells: entries.map(([name]) => name), isText: true },
    { title: 'value', cells: entries.map(([, value]) => value), isText: true },
  ]);
  return [...table, ...describeOmittedColumns(names.length - shownNames.length)];
}

/** A table with a line for each feature, which starts with its name, and then `extraLines`. */
export async function formatFeatureTable(
  layout: Layout,
  titles: string[],
  getCells: (feature: number) => string[],
  extraLines: string[][] = [],
): Promise<string[]> {
  const names = getFeatureNames(layout).slice(0, MAX_FEATURE_LINES);
  const lines = [...names.map((name, feature) => [name, ...getCells(feature)]), ...extraLines];
  const table = await formatTable(
    titles.map((title, index) => ({
      title,
      cells: lines.map((cells) => cells[index]),
      isText: index === 0,
    })),
  );
  return [...table, ...describeOmittedColumns(layout.width - names.length)];
}

export function describeOmittedColumns(count: number): string[] {
  return count > 0 ? [`… and ${pluralize(count, 'more column')}, which --json gives`] : [];
}
