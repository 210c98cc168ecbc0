// A page on k-medoids of a table of costs. Its clients have no distances among them, so it has no
// scatter plot and no silhouettes.

import { formatNumbers, formatPercent, pluralize } from '../../display.js';
import type { Clusters } from '../analysis/clusters.js';
import { listNamedRows, type Members, summarizeMembers } from '../analysis/members.js';
import type { Markup } from '../html/markup.js';
import { getColor, UNASSIGNED_COLOR } from '../html/palette.js';
import type { ReportOptions } from '../input/options.js';
import type { Rows } from '../input/rows.js';
import { renderLoads, renderSizes } from '../sections/bands.js';
import { renderChoice } from '../sections/choice.js';
import { NAMED_ROWS, renderContents } from '../sections/contents.js';
import { createDistanceColumn, createGroupColumn } from '../sections/finder.js';
import { describeConstraints, describeProof, getSearchWarnings } from '../sections/proof.js';
import { renderSection } from '../sections/section.js';
import { renderTable } from '../sections/table.js';
import { describeCandidates, formatDistance } from '../sections/units.js';
import {
  getGroup,
  getTableName,
  type ListedCluster,
  listCluster,
  selectLargestClusters,
} from './listing.js';
import type { Page } from './page.js';

export async function buildSitesPage(
  clustering: Required<Clusters>,
  rows: Rows,
  { candidates }: ReportOptions,
): Promise<Page> {
  const { distances, model } = clustering;
  const { k, siteCount = k } = model;
  const { listedLabels, totalWeight, energy } = await selectLargestClusters(
    clustering,
    rows.job.signal,
  );
  const getSiteColor = (label: number): string =>
    listedLabels.includes(label) ? getColor(listedLabels.indexOf(label)) : UNASSIGNED_COLOR;
  const listed = listedLabels.map((label) =>
    listCluster(clustering, label, totalWeight, getSiteColor(label)),
  );
  const members = await summarizeMembers(clustering, listedLabels, NAMED_ROWS, rows);
  const contents = {
    title: 'What each site holds',
    caption: 'Each row is a client, and its cost is that of its own site.',
    headings: { nearest: 'Cheapest', farthest: 'Costliest', distance: 'cost' },
    assignment: clustering,
    cards: listed.map((site, position) => ({ ...site, ...members[position] })),
  };
  const createColumns = async (selected: readonly number[]) => [
    await createGroupColumn(
      'site',
      clustering,
      selected,
      (label) => getGroup(clustering, label, getSiteColor),
      rows,
    ),
    await createDistanceColumn('cost', distances, selected, rows),
  ];
  return {
    kind: 'Sites',
    headline: `${k} of ${pluralize(siteCount, 'site')} serve${k > 1 ? '' : 's'} ${pluralize(rows.count, 'client')}`,
    summary: [
      `The mean cost of a client is ${formatDistance(energy / totalWeight, rows)}, and the total is ${formatDistance(model.loss, rows)}.`,
      describeProof(model, totalWeight, rows),
      ...describeConstraints(model, 'site'),
      describeCandidates(candidates, pluralize(siteCount, 'site')),
      listed.length < k && `The ${listed.length} largest are listed.`,
    ],
    warnings: getSearchWarnings(model),
    sections: [
      renderLoads(listed, 'site', model) || renderSizes(listed, 'site', rows),
      renderSiteTable(listed, members, clustering),
      await renderContents(contents, rows),
      renderChoice(model),
    ],
    finder: { distances, namedRows: listNamedRows(members), columns: [], createColumns },
  };
}

function renderSiteTable(
  listed: ListedCluster[],
  members: Members[],
  clustering: Clusters,
): Markup {
  const means = formatNumbers(listed.map(({ energy }) => energy));
  const maxima = formatNumbers(members.map(({ farthest }) => farthest[0]?.distance ?? 0));
  const groups = listed.map((site, position) => ({
    name: getTableName(site, clustering),
    color: site.color,
    lines: [[formatPercent(site.share), means[position], maxima[position]]],
  }));
  return renderSection({
    title: 'The sites',
    isHalfWidth: true,
    caption: "Each site's share of the clients, and their costs.",
    body: renderTable(['site', 'share', 'mean cost', 'greatest cost'], groups),
  });
}
