// A k-medoids model in the terminal, and what a location problem adds to its other outputs.
import type { KMedoidsModel } from '../../algorithms/kmedoids/model.js';
import { formatNumber, formatNumbers, formatPercent, pluralize } from '../../display.js';
import { describeProof } from './proof.js';
import type { RecordColumn } from './records.js';
import { formatKTable, formatTable, type TableColumn } from './table.js';

/** `medoidColumns` identify the medoids. If `showsSites`, their loads and ranges come first. */
export async function describeClusters(
  model: KMedoidsModel,
  metric: string,
  medoidColumns: TableColumn[],
  showsSites: boolean,
): Promise<string[]> {
  const { k, sizes, loss, scores, kReason } = model;
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const lines = [
    `${pluralize(k, 'medoid')}, with a loss of ${formatNumber(loss)}: a mean distance of ` +
      `${formatNumber(loss / total)} (${metric})`,
    ...describeProof(model),
    '',
    ...(await formatTable([
      { title: 'cluster', cells: sizes.map((_, cluster) => `${cluster}`) },
      { title: 'size', cells: formatNumbers(sizes) },
      { title: 'share', cells: sizes.map((size) => formatPercent(size / total)) },
      ...(showsSites ? getSiteColumns(model) : []),
      ...medoidColumns,
    ])),
  ];
  if (!scores || !kReason) return lines;
  const kTable = await formatKTable(scores, k, [
    { title: 'loss', cells: formatNumbers(scores.map((score) => score.loss)) },
    { title: 'silhouette', cells: scores.map((score) => score.silhouette.toFixed(4)) },
  ]);
  return [...lines, '', ...kTable, '', kReason];
}

function formatAmounts(values: readonly number[]): string[] {
  const cells = formatNumbers(values.map((value) => (Number.isFinite(value) ? value : 0)));
  return cells.map((cell, index) => (Number.isFinite(values[index]) ? cell : 'none'));
}

/** Without capacities, a site's load is its cluster's size. */
function getSiteColumns(model: KMedoidsModel): TableColumn[] {
  const { sizes, loads = sizes, capacities, clusters = [], medoids } = model;
  const fixed = new Set(model.fixed);
  const columns: (TableColumn | false | undefined)[] = [
    { title: 'load', cells: formatNumbers(loads) },
    capacities && { title: 'capacity', cells: formatAmounts(capacities) },
    { title: 'max distance', cells: formatNumbers(clusters.map(({ maxDistance }) => maxDistance)) },
    fixed.size > 0 && {
      title: 'fixed',
      cells: medoids.map((site) => (fixed.has(site) ? 'yes' : '')),
      isText: true,
    },
  ];
  return columns.filter((column): column is TableColumn => Boolean(column));
}

/** The fields of `--json` that describe each site. `names` has one entry for each medoid. */
export function getSiteFields(model: KMedoidsModel, names?: readonly (string | number)[]): object {
  const { sizes, loads = sizes, clusters = [] } = model;
  return { sites: names, loads, maxDistances: clusters.map(({ maxDistance }) => maxDistance) };
}

/** The column of `--out` that names each row's site. It is empty for a row that none serves. */
export function createMedoidColumn(
  names: readonly (string | number)[],
  getLabel: (row: number) => number,
): RecordColumn {
  return ['medoid', (row) => names[getLabel(row)] ?? ''];
}
