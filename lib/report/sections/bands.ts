// The charts that have a band for each cluster.

import type { ModelFields } from '../../algorithms/kmedoids/format.js';
import { formatInteger, formatNumber, formatPercent, pluralize } from '../../display.js';
import type { Silhouettes } from '../analysis/silhouettes.js';
import { computeMean } from '../analysis/statistics.js';
import type { Markup } from '../html/markup.js';
import type { Rows } from '../input/rows.js';
import { describeSample, renderChart, renderSection, roundValue } from './section.js';

const MAX_NAMED_NEGATIVES = 3;

export interface ClusterBand {
  label: number;
  shortName: string;
  color: string;
  weight: number;
  share: number;
}

export function renderSizes(listed: readonly ClusterBand[], noun: string, rows: Rows): Markup {
  const bands = listed.map(({ shortName: name, color, weight: size, share }) => ({
    name,
    color,
    size,
    text: `${formatAmount(size)} (${formatPercent(share)})`,
  }));
  const xTitle = rows.points.weights ? 'Weight' : 'Rows';
  return renderSection({
    title: 'Sizes',
    isHalfWidth: true,
    caption: `How much of the data each ${noun} holds.`,
    body: renderChart('sizes', `Sizes of the ${noun}s`, { bands, xTitle }),
    footnote: `Counts ${describeSample(rows.count, rows.count)}.`,
  });
}

/** Only a model with capacities has loads. */
export function renderLoads(
  listed: readonly ClusterBand[],
  noun: string,
  model: ModelFields | undefined,
): Markup | false {
  const { loads, capacities } = model ?? {};
  if (!loads || !capacities) return false;
  const bands = listed.map(({ shortName: name, color, label }) => {
    const [size, capacity] = [loads[label], capacities[label]];
    if (capacity === Infinity)
      return { name, color, size, text: `${formatAmount(size)}, no limit` };
    return {
      name,
      color,
      size,
      capacity,
      text: `${formatAmount(size)} of ${formatAmount(capacity)}`,
    };
  });
  return renderSection({
    title: 'Loads',
    isHalfWidth: true,
    caption: `The bar is the demand that a ${noun} serves, and the outline is its capacity.`,
    body: renderChart('sizes', `Loads of the ${noun}s`, { bands, xTitle: 'Demand' }),
  });
}

export function renderSilhouettes(
  listed: readonly ClusterBand[],
  noun: string,
  silhouettes: Silhouettes | undefined,
  rows: Rows,
): Markup {
  const section = { title: 'Silhouettes', isHalfWidth: true };
  if (!silhouettes) {
    const caption =
      listed.length > 1
        ? `There are too many ${noun}s to sample.`
        : `They need two ${noun}s or more.`;
    return renderSection({ ...section, caption });
  }
  const { byCluster, byRow, mean } = silhouettes;
  const bands = listed.map(({ shortName: name, color, label }) => {
    const values = byCluster[label].map((value) => roundValue(value));
    return { name, color, values, text: formatSilhouette(computeMean(byCluster[label])) };
  });
  const sample = describeSample(byRow.size, rows.count);
  return renderSection({
    ...section,
    caption: `Near 1, a row sits well inside its ${noun}; below 0, it is nearer to another.`,
    body: renderChart('silhouettes', section.title, { bands, mean }),
    footnote: `Computed among ${sample}. The dashed line is the mean. ${describeNegatives(silhouettes, rows)}`,
  });
}

function describeNegatives({ byRow }: Silhouettes, rows: Rows): string {
  const negatives = [...byRow].filter(([, value]) => value < 0).sort((a, b) => a[1] - b[1]);
  if (negatives.length === 0) return 'No bar is below 0.';
  const names = negatives.slice(0, MAX_NAMED_NEGATIVES).map(([row]) => rows.getName(row));
  const scope = negatives.length > names.length ? ', worst first' : '';
  const verb = negatives.length > 1 ? 'are' : 'is';
  return `${pluralize(negatives.length, 'row')} ${verb} below 0${scope}: ${names.join('; ')}${scope ? '; …' : '.'}`;
}

export function formatSilhouette(silhouette: number): string {
  return silhouette.toFixed(2).replace('-0.00', '0.00');
}

function formatAmount(amount: number): string {
  return Number.isInteger(amount) ? formatInteger(amount) : formatNumber(amount);
}
