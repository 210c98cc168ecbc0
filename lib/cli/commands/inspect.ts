import { medoidSchema } from '../../schema/medoid.js';
import { integerOption } from '../../schema/validators.js';
import type { CommandDefinition } from '../command.js';
import { commonFlags, createGraphFlags } from '../flags.js';
import { inspectGraph } from './inspect-graph.js';
import { inspectTable } from './inspect-table.js';

const DEFAULT_ROW_COUNT = 5;

const { nodeWeights: _nodeWeights, ...graphFlags } = createGraphFlags({}, {});
const flags = {
  top: integerOption({ min: 1 })
    .withDefault(DEFAULT_ROW_COUNT)
    .withFlag('How many rows to show', 'N'),
  metric: medoidSchema.metric,
  ...commonFlags,
  ...graphFlags,
};

export const command: CommandDefinition<typeof flags> = {
  summary: 'How a file is read: its columns and its first rows',
  operands: ['FILE'],
  flags,
  examples: ['export.csv', 'edges.csv --graph'],
  run: ([file], { top = DEFAULT_ROW_COUNT, ...values }) =>
    (values.graph ? inspectGraph : inspectTable)(file, values, top),
};
