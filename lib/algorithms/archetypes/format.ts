// The fields of an archetype model, and their JSON form.

import * as v from 'valibot';
import * as field from '../../data/model/fields.js';
import { omitUndefined, parseModel, readFields, readMatrix } from '../../data/model/json.js';
import type { Matrix } from '../../matrix.js';
import { MAX_K } from '../../schema/coreset.js';

/** A row of the fitted data, and its weight in an archetype. */
export interface Source {
  index: number;
  weight: number;
}

/** How well one k of a range fits. */
export interface CurvePoint {
  k: number;
  rss: number;
  explainedVariance: number;
  /** With `robust`, the explained variance of the rows that are not outliers. */
  inlierExplainedVariance?: number;
}

/** A warning that an archetype rests on one outlying row. */
export interface ArchetypeNote extends Source {
  /** The archetype's position in the model. */
  archetype: number;
  message: string;
}

/** How one archetype varies over the bootstrap refits. */
export interface Stability {
  /** The median of its shift: the root mean square over the columns, in standard deviations. */
  displacement: number;
  /** For each column, the central 95% of its values, in the original units. */
  interval: [low: number, high: number][];
}

export interface ModelFields {
  /** Set if each archetype is one row. */
  method?: 'archetypoids';
  /** k × d, in the original units. By descending share, or in the order of `init`. */
  archetypes: Matrix;
  /** For each archetype, the rows that it is a mixture of, heaviest first. */
  sources: Source[][];
  /** Each archetype's mean part in the mixtures of the fitted rows. They sum to 1. */
  shares: number[];
  /** The weighted mean of each column. */
  mean: number[];
  /** With `standardize`, what each column is divided by: its standard deviation, or 1 if that is 0. */
  scale?: number[];
  /** The weighted residual sum of squares over all rows, in the fitted units. */
  rss: number;
  /** 1 − rss / (the sum of squares about the mean). 1 if all rows are equal. */
  explainedVariance: number;
  /** False if `maxIterations` stopped the fit. */
  converged: boolean;
  /** Where k was chosen from a range, the fit of each k in it. */
  curve?: CurvePoint[];
  /** Where k was chosen from a range, why. */
  kReason?: string;
  /** k × d: the percentage of the rows that are below each archetype in each column. */
  percentiles?: number[][];
  /** One for each archetype that rests on one outlying row. */
  notes?: ArchetypeNote[];
  /** With `robust`, the indices of the rows that the fit ignores, in ascending order. */
  outliers?: number[];
  /** With `robust`, the explained variance of the rows that are not outliers. */
  inlierExplainedVariance?: number;
  /** With `bootstrap`, one for each archetype. */
  stability?: Stability[];
}

const FORMAT = { format: 'exemplars/archetypes', version: 1 } as const;

export interface ArchetypeModelJSON extends Omit<ModelFields, 'archetypes'> {
  format: typeof FORMAT.format;
  version: number;
  k: number;
  columns?: string[];
  archetypes: number[][];
}

export function serializeModel(model: ModelFields): ArchetypeModelJSON {
  const { method, sources, shares, mean, scale, rss, explainedVariance, converged, curve } = model;
  const { kReason, percentiles, notes, outliers, inlierExplainedVariance, stability } = model;
  const fields = {
    ...{ method, sources, shares, mean, scale, rss, explainedVariance, converged, curve },
    ...{ kReason, percentiles, notes, outliers, inlierExplainedVariance, stability },
  };
  const { shape, columns } = model.archetypes;
  const header = { ...FORMAT, k: shape[0], columns: columns?.slice() };
  const archetypes = model.archetypes.toArray();
  return omitUndefined({ ...header, archetypes, ...structuredClone(fields) });
}

/** The rounding error allowed in a stored share, and in a sum of shares. */
const SHARE_TOLERANCE = 1e-6;
/** A lower bound on the `scale` of any fit. */
const MIN_SCALE = 1e-200;

const shareField = field.number(0, 1 + SHARE_TOLERANCE);
const fitFields = {
  rss: field.number(0, Number.MAX_VALUE),
  explainedVariance: field.number(-Number.MAX_VALUE, 1),
  inlierExplainedVariance: v.optional(field.number(-Number.MAX_VALUE, 1)),
};
const sumsToOne = (sources: Source[]): boolean =>
  Math.abs(sources.reduce((sum, { weight }) => sum + weight, 0) - 1) <= SHARE_TOLERANCE;
const sourceField = field.object({ index: field.integer(), weight: shareField });
const sourcesField = v.pipe(field.list(sourceField), v.check(sumsToOne, 'weights that sum to 1'));

export function deserializeModel(json: unknown): ModelFields {
  const model = parseModel(json, FORMAT);
  const { k } = readFields(model, { k: field.integer(1, MAX_K) });
  const archetypes = readMatrix(model, 'archetypes', k);
  const width = archetypes.shape[1];
  const noteField = field.object({
    archetype: field.integer(0, k - 1),
    ...sourceField.entries,
    message: field.string,
  });
  const boundsField = v.strictTuple([field.number(), field.number()], 'a list of 2');
  const stabilityField = field.object({
    displacement: field.number(0),
    interval: field.list(boundsField, width),
  });
  const fields = readFields(model, {
    method: field.optional(field.choice(['archetypoids'])),
    sources: field.list(sourcesField, k),
    shares: field.list(shareField, k),
    mean: field.list(field.number(), width),
    scale: field.optional(field.list(field.number(MIN_SCALE), width)),
    ...fitFields,
    converged: field.boolean,
    curve: field.optional(field.list(field.object({ k: field.integer(1), ...fitFields }))),
    kReason: field.optional(field.string),
    percentiles: field.optional(field.list(field.list(field.number(0, 100), width), k)),
    notes: field.optional(v.array(noteField, 'a list')),
    outliers: field.optional(v.array(field.integer(), 'a list')),
    stability: field.optional(field.list(stabilityField, k)),
  });
  return { archetypes, ...fields };
}
