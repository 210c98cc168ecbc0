import { runAdmitted } from '../../data/admission.js';
import type { CostTable } from '../../data/cost-table.js';
import type { Points } from '../../data/points.js';
import { getStandardizedBytes } from '../../data/standardize.js';
import { ExemplarsError } from '../../errors.js';
import type { Matrix } from '../../matrix.js';
import type { ColumnKey, Distance } from '../../schema/common.js';
import type { Diagnostics } from '../../schema/diagnostics.js';
import type { ColumnsOf, Field } from '../../schema/fields.js';
import type { NodeKey } from '../../schema/graph.js';
import {
  kMedoidsFromJSONSchema,
  type PredictOptions,
  predictSchema,
} from '../../schema/kmedoids.js';
import { validateOptions } from '../../schema/option.js';
import type { TableRow } from '../../schema/tables.js';
import { predictCosts } from './cost-predict.js';
import type { Cluster, KMedoidsModelJSON, KScore, ModelFields } from './format.js';
import { deserializeModel, getOrderedPoints, serializeModel } from './format.js';
import { findModelMetric, predictNativeItems } from './item-model.js';
import type { Prediction } from './predict.js';
import {
  getPredictionBytes,
  predictItems,
  predictPoints,
  predictPrecomputed,
  unlabelDistantItems,
} from './predict.js';

type VariableField =
  'points' | 'items' | 'nodes' | 'scores' | 'silhouette' | 'kReason' | 'clusters';

export interface KMedoidsModel<
  Item = never,
  IsFitted extends boolean = boolean,
  HasScores extends boolean = boolean,
  HasPoints extends boolean = boolean,
  HasNodes extends boolean = boolean,
> extends Readonly<Omit<ModelFields, VariableField>> {
  /** For points, the medoids' rows, in the original units. */
  readonly points: Field<HasPoints, Matrix>;
  /** With `distance`, or a metric of items such as `levenshtein`, the medoids themselves. */
  readonly items: Item[] | ([Item] extends [never] ? undefined : never);
  /** For a graph, the medoids' keys. */
  readonly nodes: Field<HasNodes, NodeKey[]>;
  /** Where k was chosen from a range, the medoid silhouette: the mean of 1 − nearest / second. */
  readonly silhouette: Field<HasScores, number>;
  /** Where k was chosen from a range, the fit of each k in it. */
  readonly scores: Field<HasScores, KScore[]>;
  /** Where k was chosen from a range, why. */
  readonly kReason: Field<HasScores, string>;
  /** A summary of each cluster. A saved model has none if its file has none. */
  readonly clusters: Field<IsFitted, Cluster[]>;
  /** How the model was fitted. It is not saved, so a model from `fromJSON` has none. */
  readonly diagnostics: Field<IsFitted, Diagnostics>;
}

/**
 * The result of `kMedoids()`. `Item` is what the caller's `distance` takes, if there is one. The
 * other type parameters are inferred, and say which fields are certain to be present.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the constructor assigns every field.
export class KMedoidsModel<Item = never> {
  readonly k: number;
  readonly #distance?: Distance<Item>;

  /** @internal Use `kMedoids()` or `KMedoidsModel.fromJSON()`. */
  constructor(fields: ModelFields<Item>, assignment?: Prediction, distance?: Distance<Item>) {
    this.k = fields.medoids.length;
    Object.assign(this, fields);
    if (fields.inputColumns) Object.assign(this, { points: getOrderedPoints(fields, 'latitude') });
    if (assignment) {
      Object.defineProperty(this, 'labels', { value: assignment.labels, enumerable: true });
      Object.defineProperty(this, 'distances', { value: assignment.distances, enumerable: true });
    }
    this.#distance = distance;
  }

  /**
   * For each fitted item, the position in `medoids` of its nearest. A model that was restored from
   * JSON, or fitted on rows that are not in memory, has none: use `predict`.
   */
  get labels(): Int32Array {
    throw createNoLabelsError('labels');
  }

  /** For each fitted item, its distance from its medoid. A model has them if it has `labels`. */
  get distances(): Float64Array {
    throw createNoLabelsError('distances');
  }

  /** Restores a model from what `toJSON` returned, or from its text. */
  static fromJSON<Item = never>(
    json: unknown,
    options?: { distance?: Distance<Item> | undefined },
  ): KMedoidsModel<Item> {
    const { distance } = validateOptions(options, kMedoidsFromJSONSchema);
    const fields = deserializeModel(json) as ModelFields<Item>;
    if (distance && fields.metric !== 'custom') {
      const message = `distance does not apply to a model whose metric is ${fields.metric}`;
      throw new ExemplarsError('ERR_INVALID_OPTION', message);
    }
    return new KMedoidsModel(fields, undefined, distance);
  }

  /** Everything but `labels`, `distances` and `diagnostics`. */
  toJSON(): KMedoidsModelJSON<Item> {
    return serializeModel(this);
  }

  /**
   * The nearest medoid of each point or item. Named columns are matched by name. For `precomputed`,
   * each row holds one item's distance from every fitted item.
   */
  async predict<Row extends object = object, Column extends ColumnKey = ColumnKey>(
    points:
      | Points
      | CostTable
      | string
      | ArrayLike<Item>
      | Extract<Item, Set<unknown>>
      | (TableRow extends Item ? object : never)
      | readonly Row[],
    rawOptions?: PredictOptions & ColumnsOf<Row, Column>,
  ): Promise<Prediction> {
    const options = validateOptions(rawOptions, predictSchema);
    options.columns ??= this.inputColumns ?? this.points?.columns;
    const { columns, dtype, maxDistance, signal } = options;
    const admission = { columns, dtype, signal, k: this.k, distance: this.#distance };
    const call = () => this.#predict(points, options);
    const getBytes = (rows: number, width: number): number =>
      getPredictionBytes(rows) + getStandardizedBytes({ standardize: !!this.scale }, rows, width);
    const prediction = await runAdmitted('predict', points, admission, call, getBytes);
    if (maxDistance !== undefined) await unlabelDistantItems(prediction, maxDistance, signal);
    return prediction;
  }

  #predict(points: unknown, options: PredictOptions): Promise<Prediction> {
    const medoids = getOrderedPoints(this, 'longitude');
    if (medoids) return predictPoints(points, medoids, this, options);
    if (findModelMetric(this)) return predictNativeItems(points, this, options);
    if (this.items) return predictItems(points, this.items, this.#distance, options.signal);
    if (this.metric === 'cost') return predictCosts(points, this, options);
    if (this.metric === 'precomputed') return predictPrecomputed(points, this, options);
    const message = 'predict does not apply to a graph: labels already covers every node';
    throw new ExemplarsError('ERR_INVALID_INPUT', message);
  }
}

function createNoLabelsError(field: string): ExemplarsError {
  const message = `a model from JSON or from streamed rows holds no ${field}; use predict`;
  return new ExemplarsError('ERR_NO_LABELS', message);
}
