// `--report`.
import { basename } from 'node:path';
import type { CostTable } from '../../data/cost-table.js';
import { findItemMetric } from '../../data/item-metrics/index.js';
import type { Table } from '../../io/points.js';
import { Matrix } from '../../matrix.js';
import type { Reportable, ReportOptions } from '../../report/index.js';
import { RANKED_ROWS } from '../../report/input/limits.js';
import { itemMetricSchema } from '../../schema/item-metrics.js';
import type { MedoidOptions } from '../../schema/medoid.js';
import { DEFAULT_METRIC } from '../../schema/metrics.js';
import { pickOptions } from '../../schema/option.js';
import type { Input } from '../input/table.js';
import { sanitizeText, withProgress } from '../terminal.js';
import { getFeatureNames } from './rows.js';
import { summarizeTable } from './summary.js';

/**
 * The `top` that spares a report a second search. A search that is not exact keeps its own, since
 * its winner may depend on it.
 */
export function getReportTop({ top = 1, method = 'auto', epsilon }: MedoidOptions): number {
  const isExact = !epsilon && method !== 'rand' && method !== 'toprank';
  return top === 1 && isExact ? RANKED_ROWS : top;
}

/** `input` must be in memory. If its rows are pairs of a site and a client, `pairs` holds them. */
export async function createReport(
  result: Reportable,
  input: Input,
  callOptions: ReportOptions,
  pairs?: CostTable,
): Promise<string> {
  const { report } = await import('../../report/index.js');
  const { layout, getFileIndex: indexOf } = input;
  const { data, shape, labels, dropped, droppedLabels } = input.points as Table;
  // With names, the page numbers unnamed columns as the terminal does.
  const points =
    callOptions.metric === 'cost' || findItemMetric({ metric: DEFAULT_METRIC, ...callOptions })
      ? (input.points as Table)
      : new Matrix(data, shape, getFeatureNames(layout));
  // A page may be shared, so it names no directory.
  const title = basename(layout.file);
  // The page itself states the size, the columns used, the dropped rows and a dominant column.
  const { lines, warnings } = summarizeTable({
    ...input,
    droppedCount: 0,
    dominantColumn: undefined,
  });
  const notes = [...lines.slice(2), ...warnings].map((note) =>
    sanitizeText(note.replaceAll(layout.file, () => title)),
  );
  const page = pairs ? { title } : { title, notes, labels, dropped, droppedLabels, indexOf };
  const { metric, standardize, candidates, groups, threads, weights = input.weights } = callOptions;
  const metricOptions = pickOptions(callOptions, itemMetricSchema);
  const options = { metric, ...metricOptions, standardize, candidates, groups, weights, threads };
  return withProgress((onProgress) =>
    report(result, pairs ?? points, { ...options, ...page, onProgress }),
  );
}
