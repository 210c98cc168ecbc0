// Packs the input of a report as the call that gave the result packed it.

import { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import { getOrderedPoints } from '../../algorithms/kmedoids/format.js';
import { findModelMetric } from '../../algorithms/kmedoids/item-model.js';
import { KMedoidsModel } from '../../algorithms/kmedoids/model.js';
import { decodePoints } from '../../data/encoded.js';
import { assertMetricOptions, findItemMetric } from '../../data/item-metrics/index.js';
import { packForModel } from '../../data/model/inputs.js';
import { packPoints } from '../../data/points.js';
import { packWeights } from '../../data/records.js';
import { applyScaling, standardizePoints } from '../../data/standardize.js';
import { DEFAULT_METRIC, type Metric } from '../../schema/metrics.js';
import type { FloatPoints } from '../../schema/requests.js';
import { createClientRows } from './costs.js';
import { createItemRows } from './items.js';
import type { ReportOptions } from './options.js';
import { Rows } from './rows.js';

export async function packRows(result: object, input: unknown, options: ReportOptions) {
  const model = result instanceof KMedoidsModel ? result : undefined;
  if (model?.metric === 'cost') return createClientRows(input, options);
  const definition = model ? findModelMetric(model) : findItemMetric(options);
  if (definition) return createItemRows(definition, input, options, model);
  assertMetricOptions(options);
  const points = await decodePoints(await packReportPoints(result, input, options), options.signal);
  return Rows.create(input, points, await scalePoints(result, points, options), options);
}

/** A model selects its columns by name, as in `transform` and `predict`. */
async function packReportPoints(result: object, points: unknown, options: ReportOptions) {
  const modelPoints =
    result instanceof ArchetypeModel
      ? result.archetypes
      : getOrderedPoints(result as KMedoidsModel, 'longitude');
  if (!modelPoints) return packPoints(points, options);
  const packed = await packForModel(points, modelPoints.shape[1], modelPoints.columns, options);
  return { ...packed, weights: await packWeights(points, packed.rows, options) };
}

/** The standardized rows on which a medoid search measured distances, if it used `standardize`. */
async function scalePoints(result: object, points: FloatPoints, options: ReportOptions) {
  const { standardize, metric = DEFAULT_METRIC, signal } = options;
  if (result instanceof KMedoidsModel) {
    const { mean, scale } = result;
    return mean && scale && applyScaling(points, { mean, scale }, signal);
  }
  if (!standardize || result instanceof ArchetypeModel) return undefined;
  return (await standardizePoints({ points, metric: metric as Metric }, options)).points;
}
