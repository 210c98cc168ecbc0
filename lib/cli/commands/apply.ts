import { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import { KMedoidsModel } from '../../algorithms/kmedoids/model.js';
import { pluralize } from '../../display.js';
import type { OptionReference } from '../../errors.js';
import { type PredictOptions, predictSchema } from '../../schema/kmedoids.js';
import type { CommandDefinition } from '../command.js';
import { createUsageError } from '../errors.js';
import { commonFlags, createOutFlag, type InputValues, siteFlags } from '../flags.js';
import { getCellFlags, getModelColumns, parsePositionNames, readModel } from '../input/model.js';
import { openInput } from '../input/table.js';
import * as scores from '../output/scores.js';
import { summarizeTable } from '../output/summary.js';
import { writeOutputs } from '../output/write.js';
import { applyToCosts } from './kmedoids-costs.js';

const { weights: _weights, ...inputFlags } = commonFlags;
const flags = {
  out: createOutFlag("each row's mixture or cluster"),
  maxDistance: predictSchema.maxDistance,
  long: siteFlags.long.with({ conflicts: [] }),
  ...inputFlags,
  columns: commonFlags.columns.withFlag("The columns that stand for the model's", 'A,B'),
};

const K_MEDOIDS_FORMATS = ['exemplars/k-medoids', 'exemplars/standardized'];

interface LoadedModel {
  /** In the order in which a file without names holds them. */
  columns?: readonly string[];
  metric?: string;
  /** Set if the file cannot be streamed. */
  inMemoryOption?: OptionReference;
  getCellFlags?(columns?: readonly string[]): InputValues;
  scorer: scores.Scorer;
  /** Completes "Gave each row". */
  outcome: string;
}

export const command: CommandDefinition<typeof flags> = {
  summary: "Each row's mixture or cluster under a saved model",
  operands: ['MODEL', 'FILE'],
  flags,
  examples: ['model.json new-customers.csv --out mixtures.csv'],
  printsRows: true,
  async run([modelFile, file], values) {
    const json = await readModel(modelFile);
    if (Object(json).metric === 'cost')
      return applyToCosts(file, KMedoidsModel.fromJSON(json), values);
    if (values.long) throw createUsageError('--long applies only to a model of the metric cost');
    const model = loadModel(json, values);
    let { columns, scorer } = model;
    const positions = parsePositionNames(columns);
    if (values.columns) columns = values.columns.map(String);
    else if (positions) [columns, scorer] = [undefined, createPermutingScorer(scorer, positions)];
    const input = await openInput(
      file,
      { ...model.getCellFlags?.(columns), ...values, columns, metric: model.metric },
      model.inMemoryOption,
    );
    // The model has fixed the scale of each column.
    await writeOutputs(summarizeTable({ ...input, dominantColumn: undefined }), values, {
      text: async () => [`Gave each row ${model.outcome}.`],
      json: () => scores.scoreAsJson(input, scorer),
      out: () => scores.scoreAsRecords(input, scorer),
    });
  },
};

function loadModel(json: unknown, { threads, maxDistance }: PredictOptions): LoadedModel {
  if (!K_MEDOIDS_FORMATS.includes(Object(json).format)) {
    const model = ArchetypeModel.fromJSON(json);
    if (maxDistance !== undefined)
      throw createUsageError({ option: 'maxDistance' }, ' applies only to a k-medoids model');
    const outcome = `its mixture of ${pluralize(model.k, 'archetype')}`;
    return { columns: model.columns, scorer: scores.createMixtureScorer(model, threads), outcome };
  }
  const model = KMedoidsModel.fromJSON(json);
  const { metric } = model;
  if (metric === 'custom' || metric === 'graph') {
    throw createUsageError(`a model with the metric ${metric} cannot be applied to a file`);
  }
  return {
    columns: getModelColumns(model),
    // Without points, each row holds distances to the fitted items: a rectangle, never a triangle.
    metric: (model.points ?? model.items) ? metric : 'cost',
    inMemoryOption: model.items && { option: 'metric', value: metric },
    getCellFlags: (columns) => getCellFlags(model, columns),
    scorer: scores.createClusterScorer(model, { threads, maxDistance }),
    outcome: `the nearest of ${pluralize(model.k, 'medoid')}${maxDistance === undefined ? '' : `, or -1 beyond ${maxDistance}`}`,
  };
}

/** For a model whose columns are named by position, as `#1` and `#0`: a permutation. */
function createPermutingScorer(scorer: scores.Scorer, columns: number[]): scores.Scorer {
  // The model rejects points of any other width.
  return (points, options) =>
    scorer(points, points.shape[1] === columns.length ? { ...options, columns } : options);
}
