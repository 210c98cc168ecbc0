import { coreset } from '../../algorithms/coreset/coreset.js';
import { formatNumber, pluralize } from '../../display.js';
import { coresetSchema } from '../../schema/coreset.js';
import type { CommandDefinition } from '../command.js';
import { createUsageError } from '../errors.js';
import { commonFlags, createOutFlag, pickFlagValues, selectFlags } from '../flags.js';
import { callOnRows, openInput, type Rows } from '../input/table.js';
import { createBatch, getLabelColumns, type RecordColumn } from '../output/records.js';
import { getFeatureNames } from '../output/rows.js';
import { summarizeTable } from '../output/summary.js';
import { writeOutputs } from '../output/write.js';

const flags = {
  ...selectFlags(coresetSchema),
  out: createOutFlag('the rows and their weights'),
  ...commonFlags,
};

export const command: CommandDefinition<typeof flags> = {
  summary: 'A small weighted sample that stands in for all rows',
  operands: ['FILE'],
  flags,
  examples: ['trips.parquet --size 5000 --out sample.csv'],
  printsRows: true,
  async run([file], values) {
    if ((values.method === 'sensitivity') !== (values.k !== undefined)) {
      const problem = values.k ? 'does not apply without' : 'is required with';
      throw createUsageError(`-k ${problem} --method sensitivity`);
    }
    const input = await openInput(file, values);
    const options = { ...pickFlagValues(values, coresetSchema), weights: input.weights };
    const result = await callOnRows(input, (onProgress) =>
      coreset(input.points, { ...options, onProgress }),
    );
    const { indices } = result;
    const weights = Array.from(result.weights);
    const rows = await input.pickRows(indices);
    const batch = createBatch(rows, [['weight', (row) => weights[row]]], getInputColumns(rows));

    await writeOutputs(summarizeTable(input), values, {
      text: async () => [
        `Coreset: ${pluralize(indices.length, 'row')} from ${pluralize(values.size, 'draw')}, ` +
          `with a total weight of ${formatNumber(weights.reduce((sum, weight) => sum + weight, 0))}`,
        `Other commands read it with --weights ${batch.columns.at(-1)?.[0]}`,
      ],
      json: () => ({ ...result, indices: indices.map(input.getFileIndex), weights }),
      out: () => [batch],
    });
  },
};

/** The features, and those labels that will not be taken for features when the coreset is read. */
function getInputColumns(rows: Rows): RecordColumn[] {
  const { layout, points } = rows;
  const names = getFeatureNames(layout);
  const labels = getLabelColumns(rows).filter((_, label) => {
    const { name, reason } = layout.labels[label];
    // A blank name marks an id only in the first column.
    if (reason === 'an id') return name !== 'column 1';
    return reason !== 'as asked' && reason !== 'counts the rows';
  });
  let end = 0;
  const features = layout.features.map(({ name, length }): RecordColumn => {
    const begin = end;
    end += length || 1;
    if (length === 0) return [names[begin], (row) => points.row(row)[begin]];
    return [name, (row) => Array.from(points.row(row).subarray(begin, begin + length))];
  });
  return [...labels, ...features];
}
