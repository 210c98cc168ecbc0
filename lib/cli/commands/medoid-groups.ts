// `medoid --by`.
import { groupMedoids } from '../../algorithms/medoid/groups.js';
import type { RankedMedoid } from '../../algorithms/medoid/query.js';
import { formatInteger, formatNumbers, pluralize } from '../../display.js';
import type { Table } from '../../io/points.js';
import { groupMedoidsSchema } from '../../schema/medoid.js';
import { validateOptions } from '../../schema/option.js';
import { type InputValues, pickFlagValues } from '../flags.js';
import { callOnRows, openInput } from '../input/table.js';
import { createBatch } from '../output/records.js';
import { createReport } from '../output/report.js';
import { getRowColumns, getRowLabels } from '../output/rows.js';
import { describeMetric, summarizeTable } from '../output/summary.js';
import { formatTable } from '../output/table.js';
import { writeOutputs } from '../output/write.js';

/** In the terminal; `--out` and `--json` give all. */
const MAX_SHOWN_LINES = 1000;

export async function runGroupMedoids(
  file: string,
  by: string,
  values: InputValues & { top?: number },
) {
  // The metric affects how the file is read, so it is validated first.
  const rawOptions = {
    ...pickFlagValues(values, groupMedoidsSchema),
    metric: values.metric,
    top: values.top,
  };
  const {
    distance: _distance,
    isMetric: _isMetric,
    ...options
  } = validateOptions(rawOptions, groupMedoidsSchema);
  const labels = [by, ...(values.labels ?? [])];
  const input = await openInput(file, { ...values, labels }, { option: 'by' });
  const { layout, weights } = input;
  const table = input.points as Table;
  const { name } = layout.labels[layout.askedLabels[0]];
  // Labels that differ only in their Unicode normalization form are one group.
  const keys = table.labels[name].toArray().map((key) => key.normalize());
  const result = await callOnRows(input, (onProgress) =>
    groupMedoids(table, keys, { ...options, weights, onProgress }),
  );
  const groups = Array.from(result, ([label, medoid]) => ({ label, ...medoid }));
  // With `--top`, a group has a line for each of its best rows.
  const ranks = groups.flatMap(
    (group) => group.top?.map((rank) => ({ ...group, ...rank })) ?? group,
  );
  const pickRows = (entries: RankedMedoid[]) => input.pickRows(entries.map(({ index }) => index));

  await writeOutputs(summarizeTable(input), values, {
    async text() {
      const shown = ranks.slice(0, MAX_SHOWN_LINES);
      const omittedCount = ranks.length - shown.length;
      const lines = await formatTable([
        { title: name, cells: shown.map(({ label }) => label || '(empty)'), isText: true },
        { title: 'rows', cells: shown.map(({ size }) => formatInteger(size)) },
        { title: 'mean distance', cells: formatNumbers(shown.map(({ energy }) => energy)) },
        ...getRowColumns(await pickRows(shown), true, name),
      ]);
      if (omittedCount) lines.push(`… and ${formatInteger(omittedCount)} more, which --out gives`);
      const heading = `Medoids of ${pluralize(groups.length, 'group')} (${describeMetric(values)})`;
      return [heading, '', ...lines];
    },
    async json() {
      const rows = await pickRows(groups);
      const entries = groups.map((group, row) => ({
        ...group,
        index: rows.getFileIndex(row),
        top: group.top?.map(({ index, energy }) => ({ index: input.getFileIndex(index), energy })),
        labels: getRowLabels(rows, row),
      }));
      return { groups: entries, diagnostics: result.diagnostics };
    },
    report: () => createReport(result, input, { ...options, groups: keys }),
    async *out() {
      yield createBatch(await pickRows(ranks), [
        ['size', (row) => ranks[row].size],
        ['energy', (row) => ranks[row].energy],
      ]);
    },
  });
}
