import type { Points } from '../../data/points.js';
import { columnsSchema, jobSchema, type PointOptions, weightsSchema } from '../../schema/common.js';
import { type ItemMetricOptions, itemMetricSchema } from '../../schema/item-metrics.js';
import { costTableKMedoidsSchema } from '../../schema/kmedoids.js';
import { METRIC_NAMES } from '../../schema/metrics.js';
import { type InputOptions, isList, isObject } from '../../schema/option.js';
import {
  arrayOption,
  booleanOption,
  choiceOption,
  customOption,
  functionOption,
  isString,
  listOption,
  numbersOption,
  stringOption,
} from '../../schema/validators.js';

/** One value for each row: an array, or a label column of `readPoints`. */
export interface Labels {
  readonly length: number;
  at(row: number): unknown;
}

export function isLabelSet(value: unknown): value is Record<string, Labels> {
  const isColumn = (column: unknown): boolean =>
    isObject(column) && typeof (column as Labels).at === 'function';
  return isObject(value) && !isList(value) && Object.values(value).every(isColumn);
}

const labelsOption = customOption<Readonly<Record<string, Labels>>>(
  'an object of arrays, as { name: [...] }',
  isLabelSet,
);

export const reportSchema = {
  ...jobSchema,
  ...weightsSchema,
  ...columnsSchema,
  ...itemMetricSchema,
  /** Default: the model's, or `euclidean`. */
  metric: choiceOption([...METRIC_NAMES, 'cost']),
  /** Whether `medoid` or `groupMedoids` was called with `standardize`. Models know their own. */
  standardize: booleanOption,
  /** The name of the data set, shown in the page's header. */
  title: stringOption,
  /** Sentences for the page's footer. */
  notes: arrayOption<string>('strings', isString),
  /** Text that names the rows, by column. Default: the text in a table or in objects. */
  labels: labelsOption,
  /** For the result of `groupMedoids`: the labels that it was given. */
  groups: listOption<unknown>('an array'),
  /** The same rows in their original units, if the points were scaled before the search. */
  original: customOption<Points>('points', isObject),
  /** The number to show for a row. Default: its index in the points. */
  indexOf: functionOption<(row: number) => number>(),
  /** The `candidates` passed to `medoid` or `kMedoids`. */
  candidates: numbersOption,
  /** The numbers of the rows that were left out of the points. Default: a table's own. */
  dropped: numbersOption,
  /** Text that names the first of the `dropped` rows, by column. Default: a table's own. */
  droppedLabels: labelsOption,
};
/** As in `kMedoids`, a `CostTable` takes weights and candidates by key. */
export const costTableReportSchema = {
  ...reportSchema,
  weights: costTableKMedoidsSchema.weights,
  candidates: costTableKMedoidsSchema.candidates,
};
export interface CostTableReportOptions extends InputOptions<typeof costTableReportSchema> {}

export interface ReportOptions
  extends Omit<PointOptions, 'seed'>,
    ItemMetricOptions,
    InputOptions<typeof reportSchema> {}

/** The options `dropped` and `droppedLabels` of a table from `readPoints`. */
export function getDroppedRows(input: unknown): Pick<ReportOptions, 'dropped' | 'droppedLabels'> {
  const { dropped, droppedLabels } = Object(input);
  if (!Array.isArray(dropped)) return {};
  return isLabelSet(droppedLabels) ? { dropped, droppedLabels } : { dropped };
}
