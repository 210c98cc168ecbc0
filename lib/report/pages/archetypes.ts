import type { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import { mapYielding } from '../../async/map.js';
import { computeColumnMoments } from '../../data/moments.js';
import { formatInteger, formatNumbers, formatPercent, pluralize } from '../../display.js';
import { selectDistinctiveColumns } from '../analysis/columns.js';
import { type Curve, computeCurve } from '../analysis/curve.js';
import { listNamedRows, type Neighbour, summarizeMembers } from '../analysis/members.js';
import {
  findNearestRows,
  type Mixtures,
  mapMixtures,
  roundMixture,
  summarizeMixtures,
} from '../analysis/mixtures.js';
import { getSampleSize, sampleStratified } from '../analysis/sample.js';
import type { FinderColumn } from '../charts/figures.js';
import type { Markup } from '../html/markup.js';
import { getColor, UNASSIGNED_COLOR } from '../html/palette.js';
import type { ReportOptions } from '../input/options.js';
import type { Rows } from '../input/rows.js';
import { NAMED_ROWS, renderContents } from '../sections/contents.js';
import { createDistanceColumn, createGroupColumn } from '../sections/finder.js';
import { getScaleWarning, renderProfiles } from '../sections/profiles.js';
import {
  describeOutliers,
  describeStability,
  getReliabilityWarnings,
} from '../sections/reliability.js';
import { MAX_LISTED, renderChart, renderSection } from '../sections/section.js';
import { renderSimplex } from '../sections/simplex.js';
import { renderRowTable } from '../sections/table.js';
import type { Page } from './page.js';

const TABLE_ROWS = 3;
const MAX_LISTED_OUTLIERS = 1000;
/** Rows whose explained variance is this close to the model's are taken to be the fitted ones. */
const VARIANCE_TOLERANCE = 1e-3;
/** Up to this k, the finder has a column for each archetype. */
const MAX_MIXTURE_COLUMNS = 8;

export async function buildArchetypesPage(
  model: ArchetypeModel,
  allRows: Rows,
  options: ReportOptions,
): Promise<Page> {
  const { k, scale, stability } = model;
  const { job } = allRows;
  const listedLabels = [...Array(Math.min(k, MAX_LISTED)).keys()];
  const { rows, moments, mixtures, outliers, isTrainingData } = await analyzeRows(
    model,
    allRows,
    options,
  );
  const { shares, explainedVariance, distances } = mixtures;
  const sample = sampleStratified(rows.count, getSampleSize(rows));
  // The curve's native fits overlap the passes in JavaScript.
  const [curve, nearest, members, simplex] = await Promise.all([
    computeCurve(model, rows, explainedVariance, isTrainingData),
    findNearestRows(model, rows, listedLabels.length, NAMED_ROWS),
    summarizeMembers(mixtures, listedLabels, NAMED_ROWS, rows),
    k > 1 && renderSimplex(model, sample, rows),
  ]);

  const profiles = nearest.map(([{ row, distance }], index) => ({
    name: `A${index}`,
    shortName: `A${index}`,
    color: getColor(index),
    values: model.archetypes.row(index),
    share: shares[index],
    example: `${model.method && distance === 0 ? 'It is' : 'Nearest:'} ${rows.getName(row)}`,
    intervals: stability?.[index].interval,
    stability: stability && describeStability(stability[index].displacement),
  }));
  const columns = await selectDistinctiveColumns(profiles, moments.mean, scale, job.signal);
  const cards = profiles.map(({ name, color }, label) => ({
    ...members[label],
    label,
    name,
    color,
    nearest: nearest[label],
  }));
  const contents = {
    title: 'What each archetype holds',
    caption:
      'A row counts for the archetype with the largest part in its mixture. The most typical rows are the nearest to the archetype; the worst fit are the farthest from their own mixtures.',
    assignment: mixtures,
    cards,
  };
  return {
    kind: 'Archetypes',
    headline: `${pluralize(k, 'archetype')} explain${k > 1 ? '' : 's'} ${formatPercent(explainedVariance)} of the variance${outliers?.length ? ', outliers aside' : ''}`,
    summary: [
      'Archetypes are the extremes of the data: every row is described as a mixture of them.',
      scale
        ? 'Columns were standardized, so each counts equally.'
        : 'Columns with larger numbers count for more.',
      model.method && 'Each archetype is one real row.',
      outliers && describeOutliers(outliers, distances, rows),
      listedLabels.length < k && `The first ${listedLabels.length} are listed.`,
    ],
    warnings: [
      !model.converged && 'The fit stopped before it converged.',
      !scale && getScaleWarning(moments, rows),
      ...getReliabilityWarnings(model, isTrainingData, rows),
    ],
    sections: [
      await renderProfiles('What each archetype is like', profiles, columns, moments, rows),
      simplex,
      renderVarianceCurve(curve, model),
      await renderContents(contents, rows),
      await renderNearestRows(model, nearest, columns, rows),
    ],
    finder: {
      distances,
      namedRows: [...listNamedRows(cards), ...(outliers ?? []).slice(0, MAX_LISTED_OUTLIERS)],
      columns,
      createColumns: (selected) => createFinderColumns(model, mixtures, selected, rows),
    },
  };
}

/** On the rows that a robust model was fitted on, its outliers count for nothing, as in the fit. */
async function analyzeRows(model: ArchetypeModel, allRows: Rows, options: ReportOptions) {
  const analyze = async (rows: Rows, expectedVariance: number | undefined) => {
    const moments = await computeColumnMoments(rows.points, rows.job);
    const mixtures = await summarizeMixtures(model, rows, moments);
    const difference = Math.abs(mixtures.explainedVariance - Number(expectedVariance));
    return { rows, moments, mixtures, isTrainingData: difference < VARIANCE_TOLERANCE };
  };
  const { outliers } = model;
  if (outliers && outliers.length < allRows.count && (outliers.at(-1) ?? 0) < allRows.count) {
    const analysis = await analyze(
      allRows.exclude(outliers, options),
      model.inlierExplainedVariance,
    );
    for (const row of outliers) analysis.mixtures.labels[row] = -1;
    if (analysis.isTrainingData) return { ...analysis, outliers };
  }
  return { ...(await analyze(allRows, model.explainedVariance)), outliers: undefined };
}

async function createFinderColumns(
  model: ArchetypeModel,
  mixtures: Mixtures,
  selected: readonly number[],
  rows: Rows,
): Promise<FinderColumn[]> {
  const getGroup = (label: number): [string, string] =>
    label < 0 ? ['outlier', UNASSIGNED_COLOR] : [`A${label}`, getColor(label)];
  const columns = [await createGroupColumn('main archetype', mixtures, selected, getGroup, rows)];
  const values = await mapMixtures(model, selected, roundMixture, rows);
  if (model.k > MAX_MIXTURE_COLUMNS) columns.push({ heading: 'mixture', kind: 'mixture', values });
  for (let label = 0; label < model.k && model.k <= MAX_MIXTURE_COLUMNS; label++) {
    const getPart = (pairs: number[]): number => {
      const index = pairs.findIndex((value, index) => index % 2 === 0 && value === label);
      return index < 0 ? 0 : pairs[index + 1];
    };
    const parts = await mapYielding(values, getPart, rows.job.signal);
    columns.push({ heading: `A${label}`, kind: 'permille', values: parts });
  }
  const heading = 'distance from mixture';
  return [...columns, await createDistanceColumn(heading, mixtures.distances, selected, rows)];
}

async function renderNearestRows(
  model: ArchetypeModel,
  nearest: Neighbour[][],
  columns: number[],
  rows: Rows,
): Promise<Markup> {
  const lists = nearest.map((list) => list.slice(0, TABLE_ROWS));
  const listedRows = lists.flat().map(({ row }) => row);
  const mixtures = await mapMixtures(model, listedRows, (mixture) => mixture, rows);
  const distances = formatNumbers(lists.flat().map(({ distance }) => distance));
  const groups = lists.map((list, archetype) => ({
    name: `A${archetype}`,
    color: getColor(archetype),
    entries: list.map(({ row }, rank) => {
      const index = archetype * list.length + rank;
      return { row, statistics: [distances[index], formatPercent(mixtures[index][archetype])] };
    }),
  }));
  const table = {
    title: 'The nearest real rows',
    caption: `Found among all rows. Distance is from the archetype${model.scale ? ', in standard deviations' : ''}; match is the archetype's part in the row's mixture.`,
    heading: 'archetype',
    statistics: ['distance', 'match'],
    columns,
    groups,
  };
  return renderRowTable(table, rows);
}

function renderVarianceCurve({ points, source }: Curve, { k, kReason }: ArchetypeModel): Markup {
  const yTitle = 'Explained variance';
  const title = `${yTitle} by k`;
  const fitDescription =
    typeof source === 'object'
      ? `a coreset of ${formatInteger(source.coreset)} draws, and so are estimates`
      : 'all rows';
  return renderSection({
    title,
    isHalfWidth: true,
    caption: 'Where the curve flattens, another archetype adds little. The ring is this model.',
    body: renderChart('curve', title, { points, chosen: k, yTitle, isTall: true }),
    footnote:
      source === 'model'
        ? `These are the fits from which k was chosen. ${kReason ?? ''}`
        : `The other points are quick fits on ${fitDescription}.`,
  });
}
