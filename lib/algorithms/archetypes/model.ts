import { runAdmitted } from '../../data/admission.js';
import { allocateArray } from '../../data/arrays.js';
import { packForInference } from '../../data/model/inputs.js';
import { attachToJSON } from '../../data/model/json.js';
import type { Points } from '../../data/points.js';
import { Matrix } from '../../matrix.js';
import { runJob } from '../../native/job.js';
import { type ColumnKey, type InferenceOptions, inferenceSchema } from '../../schema/common.js';
import type { Diagnostics } from '../../schema/diagnostics.js';
import type { ColumnsOf, Field } from '../../schema/fields.js';
import { validateOptions } from '../../schema/option.js';
import type { NativeHandle } from '../../schema/requests.js';
import type { ArchetypeModelJSON, ArchetypeNote, CurvePoint, ModelFields } from './format.js';
import { deserializeModel, serializeModel } from './format.js';

export type TransformOptions = InferenceOptions;

export interface Transformed {
  /** n × k. Each row is non-negative and sums to 1. */
  mixtures: Matrix;
  /** Each row's squared distance from its mixture of the archetypes, in the fitted units. */
  residuals: Float64Array;
}

export interface ArchetypeModel<
  IsFitted extends boolean = boolean,
  HasCurve extends boolean = boolean,
> extends Readonly<Omit<ModelFields, 'curve' | 'kReason' | 'percentiles' | 'notes'>> {
  /** Where k was chosen from a range, the fit of each k in it. */
  readonly curve: Field<HasCurve, CurvePoint[]>;
  /** Where k was chosen from a range, why. */
  readonly kReason: Field<HasCurve, string>;
  /** k × d: the percentage of the rows that are below each archetype in each column. */
  readonly percentiles: Field<IsFitted, number[][]>;
  /** One for each archetype that rests on one outlying row. */
  readonly notes: Field<IsFitted, ArchetypeNote[]>;
  /** How the model was fitted. It is not saved, so a model from `fromJSON` has none. */
  readonly diagnostics: Field<IsFitted, Diagnostics>;
}

/** The result of `archetypes()`. The type parameters say which fields are certain to be present. */
export class ArchetypeModel {
  readonly k: number;
  /** The columns' names, where the points had any. */
  readonly columns?: readonly string[];
  /** The native form of the archetypes, made by the first `transform`. */
  #transformer?: NativeHandle<'transformer'>;

  /** @internal Use `archetypes()` or `ArchetypeModel.fromJSON()`. */
  constructor(fields: ModelFields) {
    this.k = fields.archetypes.shape[0];
    this.columns = fields.archetypes.columns;
    Object.assign(this, fields);
  }

  /** Restores a model from what `toJSON` returned, or from its text. */
  static fromJSON(json: unknown): ArchetypeModel {
    return new ArchetypeModel(deserializeModel(json));
  }

  toJSON(): ArchetypeModelJSON {
    return serializeModel(this);
  }

  /** The nearest mixture of the archetypes to each point. Named columns are matched by name. */
  async transform<Row extends object = object, Column extends ColumnKey = ColumnKey>(
    points: Points | string | readonly Row[],
    rawOptions?: TransformOptions & ColumnsOf<Row, Column>,
  ): Promise<Transformed> {
    const options = validateOptions(rawOptions, inferenceSchema);
    const admission = { ...options, columns: options.columns ?? this.columns };
    const call = () => this.#transform(points, options);
    const getBytes = (rows: number): number => 8 * rows * (this.k + 1);
    return await runAdmitted('transform', points, admission, call, getBytes);
  }

  async #transform(points: unknown, options: TransformOptions): Promise<Transformed> {
    const { k, archetypes } = this;
    const packed = await packForInference(points, archetypes.shape[1], this.columns, options);
    const { rows } = packed;
    const mixtures = allocateArray(Float64Array, rows * k, 'mixtures');
    const residuals = allocateArray(Float64Array, rows, 'residuals');
    if (rows === 0) return { mixtures: new Matrix(mixtures, [rows, k]), residuals };
    const model = this.#transformer
      ? { transformer: this.#transformer }
      : { archetypes: archetypes.data, scale: this.scale && Float64Array.from(this.scale) };
    const request = { points: packed, k, mixtures, residuals, ...model };
    const { transformer } = await runJob('transform', request, options);
    this.#transformer ??= transformer;
    return { mixtures: new Matrix(mixtures, [rows, k]), residuals: attachToJSON(residuals) };
  }
}
