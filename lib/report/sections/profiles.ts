// Each representative's value in each column, against that column's mean.

import { mapYielding } from '../../async/map.js';
import { type ColumnMoments, computeColumnMoments } from '../../data/moments.js';
import { formatNumbers, formatPercent, truncateMiddle } from '../../display.js';
import { isScaleSensitive, isSpherical } from '../../native/metrics.js';
import {
  computePresentMoments,
  MAX_COLUMNS,
  selectDistinctiveColumns,
} from '../analysis/columns.js';
import type { ProfileEntry } from '../charts/figures.js';
import { html, type Markup } from '../html/markup.js';
import type { Rows } from '../input/rows.js';
import { MAX_CARDS, renderCards, renderChart, renderSection, roundValue } from './section.js';
import { renderSeries, type SeriesCard } from './series.js';
import { describeOmittedColumns, formatPresent } from './table.js';

/** About the width of a card, in pixels. */
const MAX_OVERVIEW_BINS = 256;
/** A column with a larger fraction of the variance triggers a warning. */
const DOMINANT_SHARE = 0.95;
/** Scores are clamped to this, so that one outlier cannot compress the scale. */
const MAX_Z_SCORE = 4;
/** A value this far from the mean, in standard deviations, is called high or low. */
const MIN_NOTABLE_Z_SCORE = 0.5;

export interface Profile {
  name: string;
  /** For a row of the heat map. */
  shortName: string;
  color: string;
  values: ArrayLike<number>;
  share?: number;
  /** Names a real row. */
  example?: string;
  /** For each column, the range of its values in bootstrap refits. */
  intervals?: readonly (readonly number[])[];
  /** How much it varies in those refits. */
  stability?: string;
}

/**
 * The columns to display for medoids, and their profiles. Where there are too many columns, those
 * are selected in which the results of `computeCentres` differ most; by default, the medoids.
 */
export async function buildMedoidProfiles(
  title: string,
  medoids: readonly (Profile & SeriesCard)[],
  rows: Rows,
  computeCentres?: () => Promise<Pick<Profile, 'values'>[]>,
): Promise<{ columns: number[]; profiles?: Markup; warning?: string }> {
  const { metric, displayed, job } = rows;
  if (metric === 'dtw') return { columns: [], profiles: await renderSeries(title, medoids, rows) };
  if (metric === 'precomputed' || displayed.columns === 0) return { columns: [] };
  if (isSpherical(metric)) return { columns: [0, 1] };
  const moments = await (rows.items
    ? computePresentMoments(rows)
    : computeColumnMoments(displayed, job));
  const centres = (displayed.columns > MAX_COLUMNS && (await computeCentres?.())) || medoids;
  const { mean, deviation } = moments;
  const columns = await selectDistinctiveColumns(centres, mean, deviation, job.signal);
  const profiles = await renderProfiles(title, medoids, columns, moments, rows);
  const isUnscaled =
    (rows.items ? !rows.isStandardized : displayed === rows.points) && isScaleSensitive(metric);
  return { columns, profiles, warning: isUnscaled ? getScaleWarning(moments, rows) : undefined };
}

/** Warns if one unscaled column dominates the variance. */
export function getScaleWarning({ deviation }: ColumnMoments, rows: Rows): string | undefined {
  const largest = deviation.reduce((max, value) => Math.max(max, value));
  const share = 1 / deviation.reduce((sum, value) => sum + (value / largest) ** 2, 0);
  if (deviation.length === 1 || !(share > DOMINANT_SHARE)) return undefined;
  const name = rows.getColumnName(deviation.indexOf(largest));
  return `The column “${name}” holds ${formatPercent(share)} of the variance, so the others hardly count. If they should, standardize the columns.`;
}

export async function renderProfiles(
  title: string,
  profiles: readonly Profile[],
  columnIndices: readonly number[],
  { mean, deviation }: ColumnMoments,
  rows: Rows,
): Promise<Markup> {
  const columns = columnIndices.map((column) => rows.getColumnName(column));
  const computeEntries = (column: number): ProfileEntry[] => {
    const values = profiles.map((profile) => profile.values[column]);
    const getScore = (value: number): number =>
      (deviation[column] && roundValue((value - mean[column]) / deviation[column])) || 0;
    return formatPresent(values, formatNumbers).map((value, index) => {
      const bounds = profiles[index].intervals?.[column];
      const interval = bounds && {
        scores: bounds.map(getScore),
        text: formatNumbers(bounds).join(' to '),
      };
      return { score: getScore(values[index]), value, interval };
    });
  };
  const byColumn = await mapYielding(columnIndices, computeEntries, rows.job.signal);
  const entries = profiles.map((_, index) => byColumn.map((column) => column[index]));
  const largestScore = Math.max(
    1,
    ...entries
      .flat()
      .flatMap(({ score, interval }) => [score, ...(interval?.scores ?? [])])
      .map((score) => Math.abs(score) || 0),
  );
  const maxScore = Math.min(largestScore, MAX_Z_SCORE);
  let footnote = describeOmittedColumns(columnIndices, rows);
  if (profiles.length > MAX_CARDS) {
    const names = profiles.map(
      ({ shortName, share = 1 }) => `${shortName} · ${formatPercent(share)}`,
    );
    const caption =
      'Each has a line, with its share of the data. Red is above the mean of a column and blue is below. Point at or tap a cell for its value.';
    const body = renderChart('heatmap', title, { columns, names, entries, maxScore });
    return renderSection({ title, caption, footnote, body });
  }

  const overviews = footnote ? await computeOverviews(profiles, rows) : [];
  const cards = profiles.map(({ name, color, share, example, stability }, index) => {
    const figure = { columns, entries: entries[index], color, maxScore };
    const bars = renderChart('profile', `Profile of ${name}`, figure);
    const overview =
      overviews[index] &&
      renderChart('overview', `All columns of ${name}`, { ...overviews[index], color });
    return html`<article style="--color:${color}">
<h3>${name}${share !== undefined && html`<small>${formatPercent(share)} of the data</small>`}</h3>
<p class="traits">${describeProfile(entries[index], columns)}</p><div>${overview}${bars}</div><p>${stability && html`${stability}<br>`}${example}</p></article>`;
  });
  const caption = `A bar shows how far a value lies below or above the mean of its column, in standard deviations (σ)${largestScore > maxScore ? `, up to ${maxScore}` : ''}. The number is the value itself.${profiles[0].intervals ? ' A black line spans 95% of the values in fits to resampled rows.' : ''}`;
  const body = renderCards(cards);
  footnote &&= `${footnote} The trace above the bars runs through all of them.`;
  return renderSection({ title, caption, footnote, body, isHalfWidth: cards.length === 1 });
}

/** Each profile over all columns, on a common scale, as the range of each bin of columns. */
async function computeOverviews(profiles: readonly Profile[], { displayed, job }: Rows) {
  const binCount = Math.min(displayed.columns, MAX_OVERVIEW_BINS);
  const computeRanges = ({ values }: Profile): [number, number][] => {
    const ranges = Array.from({ length: binCount }, (): [number, number] => [0, 0]);
    for (let column = 0; column < displayed.columns; column++) {
      const range = ranges[Math.floor((column * binCount) / displayed.columns)];
      range[0] = Math.min(range[0], values[column] || 0);
      range[1] = Math.max(range[1], values[column] || 0);
    }
    return ranges.map(([low, high]) => [roundValue(low), roundValue(high)]);
  };
  const traces = await mapYielding(profiles, computeRanges, job.signal);
  const extremes = traces.flat(2);
  const domain = [Math.min(...extremes), Math.max(...extremes)];
  return traces.map((ranges) => ({ ranges, domain, columns: displayed.columns }));
}

/** Such as "High spend, orders" and "Low returns". */
function describeProfile(entries: readonly ProfileEntry[], columns: readonly string[]): Markup {
  const notable = entries
    .map(({ score }, index) => ({ score, name: truncateMiddle(columns[index], 32) }))
    .filter(({ score }) => Math.abs(score) >= MIN_NOTABLE_Z_SCORE)
    .sort((a, b) => Math.abs(b.score) - Math.abs(a.score))
    .slice(0, 3);
  if (notable.length === 0) return html`Near the mean in every column`;
  const renderNames = (word: string, sign: number): Markup | false => {
    const names = notable.filter(({ score }) => score * sign > 0).map(({ name }) => name);
    return names.length > 0 && html`<b>${word}</b> ${names.join(', ')}<br>`;
  };
  return html`${renderNames('High', 1)}${renderNames('Low', -1)}`;
}
