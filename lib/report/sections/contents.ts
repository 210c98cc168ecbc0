// A card for each cluster or archetype: its labels, its typical rows, and those that fit worst.

import { mapYielding } from '../../async/map.js';
import {
  formatInteger,
  formatPercent,
  pluralize,
  truncateEnd,
  truncateMiddle,
} from '../../display.js';
import { type Assignment, countLabels, type Members, type Neighbour } from '../analysis/members.js';
import { type Content, html, type Markup } from '../html/markup.js';
import type { Rows } from '../input/rows.js';
import { nameEmptyLabel } from '../input/text.js';
import { describeSample, MAX_CARDS, renderCards, renderSection } from './section.js';
import { formatDistance } from './units.js';

/** The length of each list of rows. */
export const NAMED_ROWS = 5;
/** The values of one label column that show before a click. */
const VISIBLE_VALUES = 4;
/** Bounds the size of the section, over all cards and label columns. */
const MAX_VALUES = 2000;
const MAX_VALUE_LENGTH = 40;
const DEFAULT_HEADINGS = { nearest: 'Most typical', farthest: 'Worst fit', distance: 'distance' };

export interface Card extends Members {
  label: number;
  name: string;
  color: string;
}

export interface Contents {
  title: string;
  caption: string;
  headings?: typeof DEFAULT_HEADINGS;
  assignment: Assignment;
  cards: readonly Card[];
}

export async function renderContents(contents: Contents, rows: Rows): Promise<Markup> {
  const { title, caption, assignment, cards, headings = DEFAULT_HEADINGS } = contents;
  const listedLabels = cards.map(({ label }) => label);
  const labelCounts = await countLabels(assignment, listedLabels, rows);
  const valueLimit = Math.floor(MAX_VALUES / cards.length / labelCounts.length);
  const renderList = (heading: string, entries: readonly Neighbour[]): Content =>
    entries.length > 0 &&
    html`<h4>${heading} <small>${headings.distance}</small></h4><ul>${entries.map(renderEntry)}</ul>`;
  const renderEntry = ({ row, distance }: Neighbour): Markup =>
    html`<li><span>${rows.getName(row)}</span> <span>${formatDistance(distance, rows)}</span></li>`;
  const renderCard = (card: Card, position: number): Markup => {
    const { name, color, rowCount, nearest, farthest } = card;
    // A small cluster's rows are split between the two lists.
    const worst = farthest.slice(0, Math.floor(rowCount / 2));
    const typical = nearest.filter(({ row }) => worst.every((other) => other.row !== row));
    const counts = labelCounts.map(({ name, counts }) =>
      renderCounts(name, counts[position], rowCount, valueLimit),
    );
    return html`<article style="--color:${color}">
<h3>${name}<small>${pluralize(rowCount, 'row')}</small></h3><div>${counts}</div>
<div>${renderList(headings.nearest, typical)}</div><div>${renderList(headings.farthest, worst)}</div></article>`;
  };
  const articles = await mapYielding(cards, renderCard, rows.job.signal);
  const visibleCount = articles.length > MAX_CARDS ? 4 : articles.length;
  const hidden = articles.slice(visibleCount);
  const body = [
    renderCards(articles.slice(0, visibleCount)),
    hidden.length > 0 &&
      html`<details class="more"><summary>Show the other ${hidden.length}</summary>${renderCards(hidden)}</details>`,
  ];
  const footnote = `Found among ${describeSample(rows.count, rows.count)}.`;
  return renderSection({ title, caption, body, footnote });
}

function renderCounts(
  name: string,
  counts: [value: string, count: number][],
  rowCount: number,
  valueLimit: number,
): Content {
  if (counts.length === 0) return false;
  const formatCount = (count: number): string =>
    `${formatInteger(count)} · ${formatPercent(count / rowCount)}`;
  const renderCount = ([value, count]: [string, number]): Markup =>
    html`<li style="--share:${formatPercent(count / rowCount)}"><bdi>${truncateEnd(nameEmptyLabel(value), MAX_VALUE_LENGTH)}</bdi> <span>${formatCount(count)}</span></li>`;
  const mergeCounts = (start: number): [string, number] => [
    `${counts.length - start} more`,
    counts.slice(start).reduce((sum, [, count]) => sum + count, 0),
  ];
  const heading = html`<h4><bdi>${truncateMiddle(name, MAX_VALUE_LENGTH)}</bdi></h4>`;
  if (counts.length <= VISIBLE_VALUES + 1)
    return html`${heading}<ul class="counts">${counts.map(renderCount)}</ul>`;
  const hidden = counts.slice(VISIBLE_VALUES, valueLimit);
  if (counts.length > valueLimit) hidden.push(mergeCounts(valueLimit));
  const [summary, hiddenCount] = mergeCounts(VISIBLE_VALUES);
  return html`${heading}<ul class="counts">${counts.slice(0, VISIBLE_VALUES).map(renderCount)}</ul>
<details><summary>${summary} <span>${formatCount(hiddenCount)}</span></summary><ul class="counts">${hidden.map(renderCount)}</ul></details>`;
}
