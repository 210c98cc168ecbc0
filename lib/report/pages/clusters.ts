import { formatPercent, pluralize } from '../../display.js';
import type { Matrix } from '../../matrix.js';
import type { Clusters } from '../analysis/clusters.js';
import { computeClusterMeans } from '../analysis/columns.js';
import { computePairwiseDistances } from '../analysis/distances.js';
import { listNamedRows, summarizeMembers } from '../analysis/members.js';
import { getSampleSize, sampleClusters, sampleStratified } from '../analysis/sample.js';
import { computeSilhouettes, type Silhouettes } from '../analysis/silhouettes.js';
import type { FinderColumn } from '../charts/figures.js';
import { assignColors, BASE_COLOR_COUNT, getColor, UNASSIGNED_COLOR } from '../html/palette.js';
import type { ReportOptions } from '../input/options.js';
import type { Rows } from '../input/rows.js';
import {
  formatSilhouette,
  renderLoads,
  renderSilhouettes,
  renderSizes,
} from '../sections/bands.js';
import { renderChoice } from '../sections/choice.js';
import { NAMED_ROWS, renderContents } from '../sections/contents.js';
import { createDistanceColumn, createGroupColumn } from '../sections/finder.js';
import { buildMedoidProfiles } from '../sections/profiles.js';
import { describeConstraints, describeProof, getSearchWarnings } from '../sections/proof.js';
import { renderScatter } from '../sections/scatter.js';
import { roundValue } from '../sections/section.js';
import { renderRowTable } from '../sections/table.js';
import {
  describeSearch,
  formatDistance,
  formatDistances,
  getDistanceHeading,
  getDistanceName,
} from '../sections/units.js';
import {
  getGroup,
  getName,
  getTableName,
  type ListedCluster,
  listCluster,
  MAX_SHORT_NAME_LENGTH,
  selectLargestClusters,
} from './listing.js';
import type { Page } from './page.js';

/** Silhouettes from fewer sampled rows are unreliable. */
const MIN_SAMPLE_ROWS_PER_CLUSTER = 8;

export async function buildClustersPage(
  clustering: Clusters,
  rows: Rows,
  { candidates }: ReportOptions,
): Promise<Page> {
  const { noun, clusters, labels, distances, model } = clustering;
  const { signal } = rows.job;
  const k = clusters.length;
  const { listedLabels, totalWeight, energy } = await selectLargestClusters(clustering, signal);
  const medoidRows = listedLabels.map((label) => clusters[label].medoid);

  const size = getSampleSize(rows);
  const isDense = size === rows.count || k * MIN_SAMPLE_ROWS_PER_CLUSTER <= size;
  const drawSample = async (size: number): Promise<number[]> => {
    const drawn = isDense
      ? await sampleClusters(clustering, size, rows)
      : sampleStratified(rows.count, size);
    return drawn.filter((row) => labels[row] >= 0);
  };
  const sampledRows = await drawSample(size);
  const sample = [...new Set([...sampledRows, ...medoidRows])];
  const pairwise = await computePairwiseDistances(rows, sample);
  // Exclude the medoids added for the scatter plot, which would bias the silhouettes upward.
  const silhouettes =
    isDense && k > 1
      ? await computeSilhouettes(pairwise, sampledRows, clustering, signal)
      : undefined;

  const getClusterColor = await colorClusters(clustering, listedLabels, sample, pairwise, signal);
  const listed = listedLabels.map((label) =>
    listCluster(clustering, label, totalWeight, getClusterColor(label)),
  );
  const scatter = {
    title: `Where the ${noun}s lie`,
    sample,
    distances: pairwise,
    drawSample,
    isBalanced: isDense && k > 1,
    marks: new Map(listed.map(({ medoid, shortName }) => [medoid, shortName])),
    getStyle(row: number) {
      const cluster = clusters[labels[row]];
      if (!cluster) return { color: UNASSIGNED_COLOR, description: 'unreachable' };
      const distance = `, ${formatDistance(distances[row], rows)} from its medoid`;
      const description = `${noun} ${getName(cluster, MAX_SHORT_NAME_LENGTH)}${row === cluster.medoid ? '' : distance}`;
      return { color: getClusterColor(labels[row]), description };
    },
  };
  const members = await summarizeMembers(clustering, listedLabels, NAMED_ROWS, rows);
  const contents = {
    title: `What each ${noun} holds`,
    caption: 'The most typical rows are the nearest to the medoid, and the worst fit the farthest.',
    assignment: clustering,
    cards: listed.map((cluster, position) => ({ ...cluster, ...members[position] })),
  };
  const medoids = listed.map((cluster, position) => ({
    ...cluster,
    seriesRows: [...new Set([cluster.medoid, ...members[position].nearest.map(({ row }) => row)])],
    values: rows.getValues(cluster.medoid),
    example: `Medoid: ${rows.getName(cluster.medoid)}`,
  }));
  const { columns, profiles, warning } = await buildMedoidProfiles(
    'What each medoid is like',
    medoids,
    rows,
    k > 1 ? () => computeClusterMeans(sample, labels, listedLabels, rows) : undefined,
  );
  const getFinderGroup = (label: number) => getGroup(clustering, label, getClusterColor);
  const createColumns = async (selected: readonly number[]): Promise<FinderColumn[]> => [
    await createGroupColumn(noun, clustering, selected, getFinderGroup, rows),
    await createDistanceColumn('distance from medoid', distances, selected, rows),
    ...createSilhouetteColumns(silhouettes, selected, rows),
  ];
  return {
    kind: noun === 'group' ? 'Group medoids' : 'k-medoids',
    headline: `${pluralize(k, noun)}${silhouettes ? `, ${describeSeparation(silhouettes.mean)}` : ''}`,
    summary: [
      `Each ${noun} is represented by a real row, its medoid.`,
      `On average a row is ${formatDistance(energy / totalWeight, rows)} from its medoid, by ${getDistanceName(rows)}.`,
      model && describeProof(model, totalWeight, rows),
      ...describeConstraints(model, 'medoid'),
      ...describeSearch(rows, candidates),
      listed.length < k && `The ${listed.length} largest are listed.`,
    ],
    warnings: [...getSearchWarnings(model), warning],
    sections: [
      await renderScatter(scatter, rows),
      await renderContents(contents, rows),
      renderLoads(listed, noun, model) || renderSizes(listed, noun, rows),
      renderSilhouettes(listed, noun, silhouettes, rows),
      await renderMedoidTable(listed, clustering, columns, rows),
      profiles,
      model && renderChoice(model),
    ],
    finder: {
      distances,
      namedRows: [...medoidRows, ...listNamedRows(members)],
      columns,
      createColumns,
    },
  };
}

/** Beyond the base colours, each cluster in the sample gets one that its neighbours lack. */
async function colorClusters(
  { clusters, labels }: Clusters,
  listedLabels: readonly number[],
  sample: readonly number[],
  { data }: Matrix,
  signal?: AbortSignal,
): Promise<(label: number) => string> {
  if (clusters.length <= BASE_COLOR_COUNT) return getColor;
  // By label, the position in `sample` of the cluster's medoid, or else of one of its rows.
  const anchors = new Map(
    listedLabels.map((label) => [label, sample.indexOf(clusters[label].medoid)]),
  );
  for (const [position, row] of sample.entries()) {
    if (!anchors.has(labels[row])) anchors.set(labels[row], position);
  }
  const positions = [...anchors.values()];
  const getDistance = (a: number, b: number): number =>
    data[positions[a] * sample.length + positions[b]];
  const colors = await assignColors(positions.length, listedLabels.length, getDistance, signal);
  const colorByLabel = new Map([...anchors.keys()].map((label, index) => [label, colors[index]]));
  return (label) => colorByLabel.get(label) ?? getColor(label);
}

/** Kaufman and Rousseeuw's thresholds for the mean silhouette. */
function describeSeparation(silhouette: number): string {
  const grade = [0.25, 0.5, 0.7].filter((bound) => silhouette > bound).length;
  const words = ['overlapping', 'weakly separated', 'reasonably separated', 'well separated'];
  return `${words[grade]} (mean silhouette ${formatSilhouette(silhouette)})`;
}

/** One column if every row has a silhouette, and otherwise none. */
function createSilhouetteColumns(
  silhouettes: Silhouettes | undefined,
  selected: readonly number[],
  rows: Rows,
): FinderColumn[] {
  if (silhouettes?.byRow.size !== rows.count) return [];
  const values = selected.map((row) => roundValue(silhouettes.byRow.get(row) as number));
  return [{ heading: 'silhouette', kind: 'score', values }];
}

function renderMedoidTable(
  listed: ListedCluster[],
  clustering: Clusters,
  columns: number[],
  rows: Rows,
) {
  const { noun } = clustering;
  const energies = formatDistances(
    listed.map(({ energy }) => energy),
    rows,
  );
  const groups = listed.map((cluster, index) => ({
    name: getTableName(cluster, clustering),
    color: cluster.color,
    entries: [{ row: cluster.medoid, statistics: [formatPercent(cluster.share), energies[index]] }],
  }));
  const table = {
    title: 'The medoids',
    caption: `Mean distance is from the medoid to the rows of its ${noun}.`,
    heading: noun,
    statistics: ['share', getDistanceHeading('mean distance', rows)],
    columns,
    groups,
  };
  return renderRowTable(table, rows);
}
