// Why k-medoids chose its k from a range.

import type { ModelFields } from '../../algorithms/kmedoids/format.js';
import { formatPercent } from '../../display.js';
import type { Markup } from '../html/markup.js';
import { renderChart, renderSection } from './section.js';

/** A runner-up that scores within this much of the best fits about as well. */
const CLOSE_MARGIN = 0.02;

/**
 * The scores are medoid silhouettes, 1 − nearest / second. The page spells that out, and keeps the
 * word "silhouette" for the classic one, which has other values.
 */
export function renderChoice({ scores = [], medoids, hasStructure }: ModelFields): Markup | false {
  if (scores.length < 2) return false;
  const chosen = medoids.length;
  const points = scores.map(({ k, silhouette }) => ({ k, value: silhouette }));
  const title = 'How k was chosen';
  const yTitle = 'How much nearer a row is to its own medoid than to the next';
  return renderSection({
    title,
    caption: `${describeChoice(points, chosen)}${hasStructure ? ' The rows cluster better than noise of their shape.' : ''}`,
    body: renderChart('curve', title, { points, chosen, yTitle }),
    footnote: 'Each point is a mean over all rows. The ring is this model.',
  });
}

function describeChoice(points: { k: number; value: number }[], chosen: number): string {
  const [first, last] = [points[0].k, points[points.length - 1].k];
  const { value } = points.find(({ k }) => k === chosen) ?? points[0];
  const others = points.filter(({ k }) => k !== chosen);
  const next = others.reduce((a, b) => (b.value > a.value ? b : a));
  const isClose = value - next.value < CLOSE_MARGIN;
  return [
    `Of k from ${first} to ${last}, ${chosen} separates the rows best: on average a row is ${formatPercent(value)} nearer to its own medoid than to the next one.`,
    `The runner-up is k = ${next.k}, at ${formatPercent(next.value)}${isClose ? ', which is about as good' : ''}.`,
    chosen === last
      ? 'The best k is the largest that was tried, so a larger one may be better.'
      : '',
  ].join(' ');
}
