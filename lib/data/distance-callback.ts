import { forEachIndexYielding } from '../async/yield.js';
import { createInvalidValueError, type ExemplarsError } from '../errors.js';
import type { RequestHandler } from '../native/job.js';
import type { Distance } from '../schema/common.js';

/** Keeps weighted sums of distances finite. */
const MAX_DISTANCE = 1e200;

/** Serves the requests of native/spaces/callback_space.cpp with the caller's function. */
export function createDistanceHandler<Item>(
  distance: Distance<Item>,
  items: ArrayLike<Item>,
): RequestHandler {
  return async (request, signal) => {
    const pairs = new Uint32Array(request.buffer);
    const distances = new Float64Array(pairs.length / 2);
    const computeDistance = (index: number): void => {
      const from = pairs[2 * index];
      const to = pairs[2 * index + 1];
      const value = distance(items[from], items[to]);
      if (!isDistance(value)) throw createInvalidDistanceError(`items ${from} and ${to}`, value);
      distances[index] = value;
    };
    await forEachIndexYielding(distances.length, computeDistance, signal);
    return new Uint8Array(distances.buffer);
  };
}

export function isDistance(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= MAX_DISTANCE;
}

export function createInvalidDistanceError(pair: string, value: unknown): ExemplarsError {
  const expected = `a number from 0 to ${MAX_DISTANCE}`;
  const location = `distance between ${pair}`;
  return createInvalidValueError('ERR_INVALID_DISTANCE', location, value, expected);
}
