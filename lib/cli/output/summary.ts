// Describes the input: which columns were used, and what was left out.
import { type Graph, getStructure } from '../../data/graph/graph.js';
import type { Column, Feature } from '../../data/layout.js';
import { formatInteger, formatPercent, formatTruncatedList, pluralize } from '../../display.js';
import { describeValue } from '../../errors.js';
import type { GraphFileInfo } from '../../io/graph/info.js';
import { formatNotes } from '../../io/messages.js';
import { DEFAULT_METRIC, METRICS, type Metric } from '../../schema/metrics.js';
import { formatFlag } from '../errors.js';
import type { InputValues } from '../flags.js';
import type { GraphInput } from '../input/graph.js';
import type { Input } from '../input/table.js';
import { MAX_LISTED_NAMES } from './rows.js';

export interface InputSummary {
  lines: string[];
  /** Printed after `lines`, or with `--json` on standard error. */
  warnings: string[];
  /** The field `input` of `--json`. */
  json: object;
  close?(): Promise<void>;
}

const MAX_UNUSED_EDGE_COLUMNS = 12;

export function summarizeTable(input: Input): InputSummary {
  const { layout, rowCount, droppedCount, dominantColumn, close } = input;
  const { file, features, fields, labels, weights, width, columns } = layout;
  const notes = formatNotes(layout, formatFlag);
  const formatFeature = ({ name, length }: Feature): string =>
    length > 0 ? `${name} (${pluralize(length, 'number')})` : name;
  const usesAll = !columns && features.length === fields && features.length === width && width > 3;
  const usedList = formatTruncatedList(features.map(formatFeature), MAX_LISTED_NAMES);
  // A column of items is both a feature and a label.
  const isUsed = ({ position }: Column): boolean =>
    width === 0 && position === features[0]?.position;
  const unused = labels
    .filter((label) => !isUsed(label))
    .map(({ name, reason }) => `${name} (${reason})`);
  const lines = [
    `${file}: ${pluralize(rowCount, 'row')}`,
    `Columns used: ${usesAll ? `all ${formatInteger(width)}` : usedList}`,
  ];
  if (weights) lines.push(`Weights: ${weights.name}`);
  if (unused.length > 0) lines.push(`Not used: ${formatTruncatedList(unused, MAX_LISTED_NAMES)}`);
  const warnings = [...notes];
  if (droppedCount > 0) warnings.unshift(`Dropped ${pluralize(droppedCount, 'incomplete row')}.`);
  if (dominantColumn) {
    warnings.push(
      `Column "${dominantColumn.name}" holds ${formatPercent(dominantColumn.share)} of the ` +
        'variance. To weight all columns equally, standardize them.',
    );
  }
  const json = {
    file,
    rows: rowCount,
    columns: features.map(({ name }) => name),
    weights: weights?.name,
    labels: labels.map(({ name, reason }) => ({ name, reason })),
    dropped: droppedCount,
    notes,
    dominantColumn,
  };
  return { lines, warnings, json, close };
}

export function summarizeGraph({ file, fullGraph, graph, info }: GraphInput): InputSummary {
  const { nodeCount: nodes, edgeCount: edges, directed } = graph;
  const { format, columns } = info;
  const formatSize = ({ nodeCount, edgeCount }: Graph): string =>
    `${pluralize(nodeCount, 'node')} and ${pluralize(edgeCount, 'edge')}`;
  const dropped = fullGraph.nodeCount - nodes;
  const warnings = [...info.warnings];
  if (dropped > 0) warnings.push(`Kept the largest component: ${formatSize(graph)}.`);
  const hasLengths = getStructure(fullGraph).getSync().length !== undefined;
  const lengths = columns.length ? `column ${describeValue(columns.length)}` : 'as in the file';
  const lines = [
    `${file}: ${formatSize(fullGraph)}, ${directed ? '' : 'un'}directed`,
    `Length: ${hasLengths ? lengths : '1 for every edge'}`,
    ...describeEdgeColumns(info),
  ];
  const json = { file, nodes, edges, directed, dropped, format, hasLengths, columns };
  return { lines, warnings, json };
}

/** A line that lists the columns of an edge list with their roles; none for other formats. */
export function describeEdgeColumns({ columnNames, columns }: GraphFileInfo): string[] {
  const roles = Object.entries(columns).filter(([, name]) => name !== undefined);
  const unused = columnNames.filter((name) => !Object.values(columns).includes(name));
  const parts = [
    roles.map(([role, name]) => `${describeValue(name)} (${role.replace('L', ' l')})`).join(', '),
    unused.length > 0 &&
      `not used: ${formatTruncatedList(unused.map(describeValue), MAX_UNUSED_EDGE_COLUMNS)}`,
  ].filter(Boolean);
  return parts.length > 0 ? [`Columns: ${parts.join('; ')}`] : [];
}

/** Such as "haversine, in metres". */
export function describeMetric({ metric = DEFAULT_METRIC, standardize }: InputValues): string {
  const { unit } = METRICS[metric as Metric];
  return standardize ? `${metric}, standardized` : unit ? `${metric}, in ${unit}` : metric;
}
