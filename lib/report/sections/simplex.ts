// The simplex plot (Seth and Eugster, 2016): archetypes on a circle, each row at its mixture of them.

import type { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import { mapYielding } from '../../async/map.js';
import { formatPercent } from '../../display.js';
import {
  type Component,
  getComponents,
  mapMixtures,
  PERMILLE,
  roundMixture,
} from '../analysis/mixtures.js';
import { computeSum } from '../analysis/statistics.js';
import type { Dot } from '../charts/figures.js';
import type { Markup } from '../html/markup.js';
import { getColor } from '../html/palette.js';
import type { Rows } from '../input/rows.js';
import { describeSample, MAX_LISTED, renderChart, renderSection, roundValue } from './section.js';

const BIN_COUNT = 25;
/** A tooltip sums any further parts. The finder has all of them. */
const MAX_TOOLTIP_PARTS = 12;

export async function renderSimplex(
  model: ArchetypeModel,
  sample: number[],
  rows: Rows,
): Promise<Markup> {
  const { k } = model;
  const mixtures = await mapMixtures(model, sample, (mixture) => mixture, rows);
  const sectionOptions = { title: 'How the rows mix them', isHalfWidth: true };
  const footnote = `Shows ${describeSample(sample.length, rows.count)}.`;
  if (k === 2) {
    const counts: number[] = Array(BIN_COUNT).fill(0);
    for (const mixture of mixtures)
      counts[Math.min(Math.floor(mixture[1] * BIN_COUNT), BIN_COUNT - 1)]++;
    const xTitle = 'Percentage of A1 in the mixture';
    const body = renderChart('histogram', xTitle, {
      counts,
      end: 100,
      xTitle,
      yTitle: 'Rows',
      color: getColor(1),
    });
    const caption = 'Rows lie on a line, from pure A0 on the left to pure A1 on the right.';
    return renderSection({ ...sectionOptions, caption, footnote, body });
  }

  const { signal } = rows.job;
  const supports = await mapYielding(mixtures, getComponents, signal);
  const order = k <= MAX_LISTED ? orderOnCircle(supports, k) : [...Array(k).keys()];
  const vertices: { x: number; y: number }[] = [];
  for (const [index, archetype] of order.entries()) {
    const angle = (2 * Math.PI * index) / k;
    vertices[archetype] = { x: roundValue(Math.sin(angle)), y: roundValue(Math.cos(angle)) };
  }
  const createDot = (components: Component[], index: number): Dot => {
    const [x, y] = (['x', 'y'] as const).map((axis) =>
      computeSum(components.map(({ archetype, share }) => share * vertices[archetype][axis])),
    );
    const tip = `${rows.getName(sample[index])}\n${formatMixture(mixtures[index])}`;
    return { x: roundValue(x), y: roundValue(y), color: getColor(components[0].archetype), tip };
  };
  const dots = await mapYielding(supports, createDot, signal);
  const corners = order.map((index) => {
    const name = index < MAX_LISTED ? `A${index}` : '';
    return { ...vertices[index], name, color: getColor(index), tip: `A${index}` };
  });
  const caption = `Each dot is a row, drawn towards the archetypes in its mixture and coloured by the main one.${k > 3 ? ' Different mixtures can meet in the middle.' : ''}`;
  const body = renderChart('simplex', 'Simplex plot of the mixtures', { dots, corners });
  return renderSection({
    ...sectionOptions,
    caption,
    body,
    footnote: `${footnote} Point at or tap a dot for its mixture.`,
  });
}

/** Such as "60.0% A1, 40.0% A0". The parts always sum to 100%. */
function formatMixture(mixture: Float64Array): string {
  const pairs = roundMixture(mixture);
  const parts: string[] = [];
  let remainder = PERMILLE;
  for (let index = 0; index < Math.min(pairs.length, 2 * MAX_TOOLTIP_PARTS); index += 2) {
    parts.push(`${formatPercent(pairs[index + 1] / PERMILLE)} A${pairs[index]}`);
    remainder -= pairs[index + 1];
  }
  const omittedCount = pairs.length / 2 - parts.length;
  if (omittedCount > 0)
    parts.push(`${formatPercent(remainder / PERMILLE)} in ${omittedCount} more`);
  return parts.join(', ');
}

/** Greedily makes co-occurring archetypes adjacent, which keeps their rows off the centre. */
function orderOnCircle(supports: readonly Component[][], k: number): number[] {
  const affinities = new Float64Array(k * k);
  for (const [main, ...others] of supports) {
    for (const { archetype, share } of others.slice(0, 3)) {
      affinities[main.archetype * k + archetype] += share;
      affinities[archetype * k + main.archetype] += share;
    }
  }
  const [first, ...rest] = Array(k).keys();
  const order = [first];
  while (rest.length > 0) {
    const strengths = rest.map((other) => affinities[order[order.length - 1] * k + other]);
    order.push(...rest.splice(strengths.indexOf(Math.max(...strengths)), 1));
  }
  return order;
}
