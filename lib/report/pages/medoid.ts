import type { MedoidResult } from '../../algorithms/medoid/query.js';
import { formatInteger, pluralize } from '../../display.js';
import { METRICS } from '../../schema/metrics.js';
import { assertEnergyMatches } from '../analysis/clusters.js';
import { computeDistanceRow, computePairwiseDistances } from '../analysis/distances.js';
import { isTie, type Ranking, rankRows } from '../analysis/ranking.js';
import { getSampleSize, sampleStratified } from '../analysis/sample.js';
import { TopK } from '../analysis/top-k.js';
import type { Markup } from '../html/markup.js';
import { getColor } from '../html/palette.js';
import { RANKED_ROWS } from '../input/limits.js';
import type { ReportOptions } from '../input/options.js';
import { createMismatchError, type Rows } from '../input/rows.js';
import { createDistanceColumn } from '../sections/finder.js';
import { buildMedoidProfiles } from '../sections/profiles.js';
import { renderScatter } from '../sections/scatter.js';
import { describeSample, MAX_LISTED, renderChart, renderSection } from '../sections/section.js';
import { renderRowTable } from '../sections/table.js';
import {
  describeSearch,
  formatDistance,
  formatDistances,
  getDistanceHeading,
  getDistanceName,
  getDistanceUnit,
} from '../sections/units.js';
import type { Page } from './page.js';

const BIN_COUNT = 40;
const FARTHEST_ROWS = 3;

export async function buildMedoidPage(
  result: MedoidResult,
  rows: Rows,
  { candidates }: ReportOptions,
): Promise<Page> {
  const { index, energy, exact } = result;
  const noun = candidates ? 'candidate' : 'row';
  for (const { index: row } of [result, ...result.top.slice(0, MAX_LISTED)]) {
    if (row >= 0 && row < rows.count) continue;
    throw createMismatchError(`the result names row ${row} of ${rows.count} rows`);
  }
  const distances = await computeDistanceRow(rows, index);
  const histogram = await renderHistogram(distances, result, rows);
  const { top, neighbourCount } = await rankRows(result, distances, candidates, rows);
  const ranking = { top: top.slice(0, MAX_LISTED), neighbourCount };

  const drawSample = async (size: number) => sampleStratified(rows.count, size);
  const sample = [...new Set([...(await drawSample(getSampleSize(rows))), index])];
  const color = getColor(0);
  const scatter = {
    title: 'Where the medoid lies',
    sample,
    distances: await computePairwiseDistances(rows, sample),
    drawSample,
    marks: new Map([[index, 'medoid']]),
    getStyle: (row: number) => ({
      color,
      description: `${formatDistance(distances[row], rows)} from the medoid`,
    }),
  };
  const name = rows.getName(index);
  const seriesRows = [...new Set([index, ...top.slice(0, RANKED_ROWS).map(({ index }) => index)])];
  const profile = { name, shortName: name, color, values: rows.getValues(index), seriesRows };
  const title = 'What the medoid is like';
  const { columns, profiles, warning } = await buildMedoidProfiles(title, [profile], rows);
  const createColumns = async (selected: readonly number[]) => [
    await createDistanceColumn('distance from medoid', distances, selected, rows),
  ];
  return {
    kind: 'Medoid',
    headline: `The most central ${noun} ${exact ? 'is' : 'found is'} ${name}`,
    summary: [
      `The medoid is the ${noun} with the least mean distance to all rows: here ${formatDistance(energy, rows)}, by ${getDistanceName(rows)}.`,
      ...describeSearch(rows, candidates),
      exact ? 'The search was exact.' : 'The search was not exact, so a better one may exist.',
      describeLead(index, ranking, noun, rows),
    ],
    warnings: [warning],
    sections: [
      await renderScatter(scatter, rows),
      await renderRanking(ranking, noun, columns, rows),
      profiles,
      histogram,
    ],
    finder: { distances, namedRows: ranking.top.map(({ index }) => index), columns, createColumns },
  };
}

function describeLead(medoid: number, ranking: Ranking, noun: string, rows: Rows): string | false {
  const [best, ...others] = ranking.top;
  if (others.length === 0) return false;
  if (best.index !== medoid)
    return `One does: ${rows.getName(best.index)}, at ${formatDistance(best.energy, rows)}.`;
  const tieCount = others.filter(({ energy }) => isTie(energy, best.energy)).length;
  const runnerUp = rows.getName(others[0].index);
  if (tieCount > 0) {
    const mayHaveMore = tieCount === others.length && ranking.top.length < rows.count;
    const count = pluralize(tieCount, `other ${noun}`);
    if (tieCount === 1 && !mayHaveMore) return `It ties with ${runnerUp}, which is as central.`;
    return `It ties with ${mayHaveMore ? 'at least ' : ''}${count}, such as ${runnerUp}.`;
  }
  const lead = others[0].energy - best.energy;
  const percent = Number(((100 * lead) / others[0].energy).toPrecision(2));
  const scope = ranking.neighbourCount ? ' among its neighbours' : '';
  return `Its lead over the runner-up${scope}, ${runnerUp}, is ${formatDistance(lead, rows)} (${percent}%).`;
}

function renderRanking(ranking: Ranking, noun: string, columns: number[], rows: Rows) {
  const { top, neighbourCount } = ranking;
  const energies = formatDistances(
    top.map(({ energy }) => energy),
    rows,
  );
  const groups = top.map(({ index: row, energy }, position) => {
    const isEqual = (other: { energy: number }): boolean => isTie(other.energy, energy);
    const name = `${top.findIndex(isEqual) + 1}${top.filter(isEqual).length > 1 ? ' (tie)' : ''}`;
    return { name, entries: [{ row, statistics: [energies[position]] }] };
  });
  const scope = neighbourCount
    ? ` Only the ${formatInteger(neighbourCount)} ${noun}s nearest the medoid were ranked; a search with top: ${RANKED_ROWS} ranks all.`
    : '';
  const table = {
    title: top.length > 1 ? 'The medoid and its runners-up' : 'The row itself',
    caption: `Mean distance is to all rows; the least is the most central.${scope}`,
    heading: 'rank',
    statistics: [getDistanceHeading('mean distance', rows)],
    columns,
    groups,
  };
  return renderRowTable(table, rows);
}

async function renderHistogram(
  distances: Float64Array,
  { energy }: MedoidResult,
  rows: Rows,
): Promise<Markup> {
  const farthest = new TopK(FARTHEST_ROWS);
  let [sum, totalWeight] = [0, 0];
  await rows.forEach((row, weight) => {
    farthest.offer(row, distances[row]);
    sum += weight * distances[row];
    totalWeight += weight;
  });
  assertEnergyMatches(sum / totalWeight, energy);

  const outermost = farthest.getRanked().filter(({ score }) => score > 0);
  const end = outermost[0]?.score ?? 1;
  const counts: number[] = Array(BIN_COUNT).fill(0);
  await rows.forEach((row, weight) => {
    counts[Math.min(Math.floor((distances[row] / end) * BIN_COUNT), BIN_COUNT - 1)] += weight;
  });
  const title = 'How far the rows are from it';
  const isWeighted = rows.points.weights !== undefined;
  const unit = getDistanceUnit(rows);
  const names = outermost.map(({ item }) => rows.getName(item)).join('; ');
  return renderSection({
    title,
    isHalfWidth: true,
    caption: 'A long tail means outliers; a second hump means a separate cluster.',
    body: renderChart('histogram', title, {
      counts,
      end: end / unit,
      xTitle: getDistanceHeading(METRICS[rows.metric].help, rows),
      yTitle: isWeighted ? 'Weight' : 'Rows',
      color: getColor(0),
      mean: energy / unit,
    }),
    footnote: `${isWeighted ? 'Sums the weights of' : 'Counts'} ${describeSample(rows.count, rows.count)}.${names && ` The farthest: ${names}.`}`,
  });
}
