// Points for the calls that work in passes, which may be in memory, in files or on other machines.

import { createOptionError } from '../errors.js';
import { type RequestHandler, runJob } from '../native/job.js';
import type { CallName, NativeRequest, NativeResult } from '../schema/calls.js';
import type { JobOptions } from '../schema/common.js';
import { type DType, getDType } from '../schema/dtypes.js';
import type { PackedPoints } from '../schema/requests.js';
import { type PackOptions, selectColumns } from './columns.js';
import { applyTableWeights, packPointsEagerly } from './points.js';
import { packWeights } from './records.js';
import { type PackedStored, RUN_JOB, StoredPoints } from './stored.js';

/** What native code reads through `Arguments::getDataset`. */
export type PackedDataset = PackedPoints | PackedStored;

/** As `packPointsEagerly`, but applies a file's weights and does not load stored points. */
export function packDataset(
  points: unknown,
  options: PackOptions,
): PackedDataset | Promise<PackedDataset> {
  return points instanceof StoredPoints
    ? packStored(points, options)
    : packPointsEagerly(points, applyTableWeights(points, options));
}

async function packStored(source: StoredPoints, options: PackOptions): Promise<PackedStored> {
  const { shape, layout, dtype } = source;
  if (options.weights && layout.weights) {
    const problem = `does not apply: points has its weights in "${layout.weights.name}"`;
    throw createOptionError('weights', problem);
  }
  const [rows, width] = shape;
  const { positions, names } = selectColumns(options, width, source.columns);
  const weights = await packWeights(source, rows, options);
  const columns = positions?.length ?? width;
  return { source, rows, columns, names, dtype, positions, weights };
}

export function getDatasetDType(points: PackedDataset): DType {
  return 'data' in points ? getDType(points.data) : points.dtype;
}

/** As `runJob`, for a request whose `points` may be stored. */
export function runOnDataset<Name extends CallName>(
  name: Name,
  request: NativeRequest<Name, PackedDataset>,
  options: JobOptions,
  requestHandler?: RequestHandler,
): Promise<NativeResult<Name>> {
  const { points } = request as { points?: PackedDataset };
  if (points && 'source' in points)
    return points.source[RUN_JOB](name, { ...request, points }, options);
  return runJob(name, request as NativeRequest<Name>, options, requestHandler);
}
