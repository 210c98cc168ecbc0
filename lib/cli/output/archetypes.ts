// An archetype model as text for the terminal.
import type { Stability } from '../../algorithms/archetypes/format.js';
import type { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import {
  formatNumber,
  formatNumbers,
  formatPercent,
  formatTruncatedList,
  pluralize,
} from '../../display.js';
import type { Input } from '../input/table.js';
import { formatFeatureTable, getRowColumns } from './rows.js';
import { getArchetypeNames } from './scores.js';
import { formatKTable, formatTable } from './table.js';

const MAX_LISTED_OUTLIERS = 10;

export async function describeArchetypes(
  model: ArchetypeModel<true>,
  input: Input,
): Promise<string[]> {
  const sections = [
    describeFit(model, input),
    await formatProfiles(model, input),
    await formatPercentiles(model, input),
    model.stability ? await formatStability(model, model.stability, input) : [],
    await formatTopSources(model, input),
    describeNotes(model, input),
    await formatCurve(model),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}

function describeFit(model: ArchetypeModel, { getFileIndex }: Input): string[] {
  const { k, method, explainedVariance, inlierExplainedVariance, rss, outliers } = model;
  const subject = pluralize(k, method ? 'archetypoid' : 'archetype');
  const lines = [
    `${subject} ${k === 1 ? 'explains' : 'explain'} ${formatPercent(explainedVariance)} of the ` +
      `variance (RSS ${formatNumber(rss)}${model.scale ? ', standardized' : ''})`,
  ];
  if (outliers?.length === 0) lines.push('No row is an outlier.');
  if (outliers?.length) {
    const indices = outliers.map((index) => `${getFileIndex(index)}`);
    lines.push(
      `The fit ignores ${pluralize(outliers.length, 'outlier')}, and explains ` +
        `${formatPercent(inlierExplainedVariance as number)} of the variance of the other rows.`,
      `Outliers, by index: ${formatTruncatedList(indices, MAX_LISTED_OUTLIERS)}`,
    );
  }
  if (!model.converged) lines.push('The fit stopped before it converged; raise --max-iterations.');
  return lines;
}

function formatProfiles(model: ArchetypeModel, { layout }: Input): Promise<string[]> {
  const points = [...model.archetypes.toArray(), model.mean];
  return formatFeatureTable(
    layout,
    ['', ...getArchetypeNames(model), 'mean'],
    (feature) => formatNumbers(points.map((point) => point[feature])),
    [['share of rows', ...model.shares.map(formatPercent), '']],
  );
}

function formatPercentiles(model: ArchetypeModel<true>, { layout }: Input): Promise<string[]> {
  return formatFeatureTable(layout, ['percentile', ...getArchetypeNames(model)], (feature) =>
    model.percentiles.map((percentiles) => percentiles[feature].toFixed(1)),
  );
}

async function formatStability(
  model: ArchetypeModel,
  stability: Stability[],
  { layout }: Input,
): Promise<string[]> {
  const table = await formatFeatureTable(
    layout,
    ['', ...getArchetypeNames(model)],
    (feature) => stability.map(({ interval }) => formatNumbers(interval[feature]).join(' to ')),
    [['displacement', ...stability.map(({ displacement }) => displacement.toFixed(2))]],
  );
  return [
    'The central 95% of the refits, and their median displacement in standard deviations:',
    ...table,
  ];
}

async function formatTopSources(model: ArchetypeModel, input: Input): Promise<string[]> {
  const sources = model.sources.map(([source]) => source);
  const weights = { title: 'weight', cells: sources.map(({ weight }) => formatPercent(weight)) };
  const table = await formatTable([
    { title: '', cells: getArchetypeNames(model), isText: true },
    ...(model.method ? [] : [weights]),
    ...getRowColumns(await input.pickRows(sources.map(({ index }) => index)), false),
  ]);
  const title = model.method
    ? 'The row of each archetypoid:'
    : 'The row that weighs most in each archetype:';
  return [title, ...table];
}

function describeNotes(model: ArchetypeModel<true>, { getFileIndex }: Input): string[] {
  const names = getArchetypeNames(model);
  return model.notes.map(
    ({ archetype, index, message }) =>
      `${names[archetype]} (index ${getFileIndex(index)}): ${message}`,
  );
}

async function formatCurve({ k, curve, kReason, outliers }: ArchetypeModel): Promise<string[]> {
  if (!curve || !kReason) return [];
  const cells = curve.map((point) =>
    formatPercent(point.inlierExplainedVariance ?? point.explainedVariance),
  );
  const title = outliers?.length ? 'explained, without outliers' : 'explained';
  return [...(await formatKTable(curve, k, [{ title, cells }])), '', kReason];
}
