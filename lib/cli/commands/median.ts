import { geometricMedian } from '../../algorithms/medoid/geometric-median.js';
import { formatNumber, formatSourceValue } from '../../display.js';
import { geometricMedianSchema } from '../../schema/medoid.js';
import type { CommandDefinition } from '../command.js';
import { commonFlags, pickFlagValues, selectFlags } from '../flags.js';
import { callOnRows, openInput } from '../input/table.js';
import { formatFeatureTable } from '../output/rows.js';
import { summarizeTable } from '../output/summary.js';
import { writeOutputs } from '../output/write.js';

const flags = { ...selectFlags(geometricMedianSchema), ...commonFlags };

export const command: CommandDefinition<typeof flags> = {
  summary: 'The point, not necessarily a row, with the least mean distance to all rows',
  operands: ['FILE'],
  flags,
  examples: ['shops.csv --columns x,y --weights deliveries'],
  async run([file], values) {
    const input = await openInput(file, values);
    const options = { ...pickFlagValues(values, geometricMedianSchema), weights: input.weights };
    const result = await callOnRows(input, (onProgress) =>
      geometricMedian(input.points, { ...options, onProgress }),
    );
    const { point, energy, converged } = result;
    const caveat = converged ? '' : '; stopped early, so raise --max-iterations';
    await writeOutputs(summarizeTable(input), values, {
      text: async () => [
        `Geometric median, at a mean distance of ${formatNumber(energy)}${caveat}`,
        '',
        ...(await formatFeatureTable(input.layout, ['column', 'value'], (feature) => [
          formatSourceValue(point[feature], 'float32'),
        ])),
      ],
      json: () => ({ ...result, point: Array.from(point) }),
    });
  },
};
