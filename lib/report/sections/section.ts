import { formatInteger } from '../../display.js';
import type { ChartKind, Figures } from '../charts/figures.js';
import { type Content, html, type Markup, serializeScriptJson } from '../html/markup.js';

/** The maximum number of archetypes, clusters or medoids that a page lists. */
export const MAX_LISTED = 100;
/** With more than this, cards are too many to compare. */
export const MAX_CARDS = 12;
const MAX_CARDS_PER_ROW = 4;
/** Those that float64 holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

export interface Section {
  /** The target of a link. */
  id?: string;
  title: string;
  /** Explains how to read the body. */
  caption: string;
  body?: Content;
  /** What was sampled or left out. */
  footnote?: string | false;
  /** Whether it may share a line with another section. */
  isHalfWidth?: boolean;
}

export function renderSection(section: Section): Markup {
  const { id, title, caption, body, footnote, isHalfWidth } = section;
  return html`
<section class="${isHalfWidth ? 'half' : 'whole'}"${id && html` id="${id}"`}><h2>${title}</h2><p>${caption}</p>
${body}${footnote && html`<p class="aside">${footnote}</p>`}</section>`;
}

/** A grid of articles, in rows of about equal length. */
export function renderCards(cards: readonly Markup[]): Markup {
  const cardsPerRow = Math.ceil(cards.length / Math.ceil(cards.length / MAX_CARDS_PER_ROW));
  return html`<div class="cards" style="--across:${cardsPerRow}">${cards}</div>`;
}

export function renderChart<K extends ChartKind>(
  kind: K,
  description: string,
  figure: Figures[K],
): Markup {
  return html`<figure data-kind="${kind}" aria-label="${description}"><script type="application/json">${serializeScriptJson(figure)}</script></figure>`;
}

/** Such as "a sample of 2,000 of the 1,000,000 rows". */
export function describeSample(sampleSize: number, rowCount: number): string {
  if (rowCount === 1) return 'the only row';
  const total = `${formatInteger(rowCount)} rows`;
  return sampleSize < rowCount
    ? `a sample of ${formatInteger(sampleSize)} of the ${total}`
    : `all ${total}`;
}

/** Rounds to `digits` significant digits, which keeps the embedded JSON small. */
export function roundValue(value: number, digits = 5, keepsUnits = false): number {
  const decimals = digits - 1 - Math.floor(Math.log10(Math.abs(value) || 1));
  if (decimals <= 0 && keepsUnits && Math.abs(value) <= Number.MAX_SAFE_INTEGER)
    return Math.round(value);
  // Arithmetic is several times as fast as a round trip through text.
  if (decimals >= 0 && decimals < POWERS_OF_TEN.length)
    return Math.round(value * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals];
  return Number(value.toPrecision(digits));
}
