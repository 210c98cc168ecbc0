// The series that are medoids under dynamic time warping.

import { mapYielding } from '../../async/map.js';
import { formatPercent } from '../../display.js';
import { sampleStratified } from '../analysis/sample.js';
import { html, type Markup } from '../html/markup.js';
import type { Items, Rows } from '../input/rows.js';
import { MAX_CARDS, renderCards, renderChart, renderSection, roundValue } from './section.js';

/** About the width of a card, in pixels. */
const MAX_POINTS = 256;

export interface SeriesCard {
  name: string;
  color: string;
  share?: number;
  /** The medoid, and then other rows to draw behind it. */
  seriesRows: readonly number[];
}

export async function renderSeries(
  title: string,
  cards: readonly SeriesCard[],
  rows: Rows,
): Promise<Markup> {
  const { getItem } = rows.items as Items;
  const hasOthers = cards.length <= MAX_CARDS;
  const toLine = (row: number): [number, number][] => {
    const values = getItem(row) as number[];
    const steps = sampleStratified(values.length, Math.min(values.length, MAX_POINTS));
    return steps.map((step) => [step, roundValue(values[step])]);
  };
  const getLines = ({ seriesRows }: SeriesCard) =>
    seriesRows.slice(0, hasOthers ? undefined : 1).map(toLine);
  const lines = await mapYielding(cards, getLines, rows.job.signal);
  const values = lines.flat(2).map(([, value]) => value);
  const domain = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const articles = cards.map(({ name, color, share }, index) => {
    const chart = renderChart('series', `Series of ${name}`, {
      lines: lines[index],
      domain,
      color,
    });
    return html`<article style="--color:${color}">
<h3>${name}${share !== undefined && html`<small>${formatPercent(share)} of the data</small>`}</h3>${chart}</article>`;
  });
  return renderSection({
    title,
    isHalfWidth: cards.length === 1,
    caption: `The bold line is the medoid${hasOthers ? ', and the thin ones are the next most central' : ''}. The horizontal axis counts steps.`,
    body: renderCards(articles),
  });
}
