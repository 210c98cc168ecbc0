// Landmark MDS (de Silva and Tenenbaum, 2004): classical scaling of a few landmarks, from which the
// other items are triangulated. For Euclidean distances, the axes are the landmarks' first two
// principal components.

import { mapYielding } from '../../async/map.js';
import type { Matrix } from '../../matrix.js';
import { sampleStratified } from './sample.js';
import { computeDot, computeMean, computeSum } from './statistics.js';

/** More landmarks give more stable axes, at quadratic cost. */
export const MAX_LANDMARKS = 400;
/** Power iteration converges slowly only between nearly equal eigenvalues. */
const [MAX_STEPS, TOLERANCE] = [200, 1e-9];

type Eigenpair = { vector: Float64Array; value: number };

export interface Axis {
  coordinates: number[];
  /** Its eigenvalue over the sum of all eigenvalues. */
  varianceRatio: number;
}

/** `isSquared` means that the matrix already holds squared distances. */
export async function computeLandmarkMds(
  { data, shape: [size] }: Matrix,
  isSquared: boolean,
  requiredLandmarks: readonly number[],
  signal?: AbortSignal,
): Promise<[Axis, Axis]> {
  const sample = sampleStratified(size, Math.min(size, MAX_LANDMARKS));
  const landmarks = [...new Set([...sample, ...requiredLandmarks])];
  const count = landmarks.length;
  // Rescale by a typical distance, so that squares neither overflow nor underflow.
  const unit = data.subarray(0, size).reduce((max, value) => Math.max(max, value), 0) || 1;
  const getSquaredDistance = (i: number, j: number): number => {
    const distance = (data[i * size + j] / unit + data[j * size + i] / unit) / 2;
    return isSquared ? distance : distance * distance;
  };

  const getSquares = (i: number) => Float64Array.from(landmarks, (j) => getSquaredDistance(i, j));
  const squares = await mapYielding(landmarks, getSquares, signal);
  const means = await mapYielding(squares, computeMean, signal);
  const total = computeSum(means) / 2;

  // Power iteration, orthogonal to `basis`, on the double-centred squares plus `shift` × I.
  const basis: Float64Array[] = [new Float64Array(count).fill(count ** -0.5)];
  const findLeadingEigenpair = async (shift: number): Promise<Eigenpair> => {
    let vector = Float64Array.from(landmarks, (_, i) => Math.sin((i + 1) ** 2 * basis.length));
    normalize(vector, basis);
    let value = 0;
    for (let step = 0, change = 1; step < MAX_STEPS && change > TOLERANCE; step++) {
      const multiply = (row: Float64Array, i: number) =>
        shift * vector[i] - computeDot(row, vector) / 2;
      const next = Float64Array.from(await mapYielding(squares, multiply, signal));
      value = computeDot(next, vector) - shift;
      if (normalize(next, basis) <= TOLERANCE * total) return { vector: next, value: 0 };
      change = 1 - Math.abs(computeDot(next, vector));
      vector = next;
    }
    // Non-Euclidean distances give negative eigenvalues. If one dominates, shift the spectrum.
    return value < 0 && shift === 0 ? findLeadingEigenpair(-value) : { vector, value };
  };

  const computeNextAxis = async (): Promise<Axis> => {
    const zeros: number[] = Array(size).fill(0);
    const { vector, value } = await findLeadingEigenpair(0);
    if (!(value > TOLERANCE * total)) return { coordinates: zeros, varianceRatio: 0 };
    basis.push(vector);
    const scale = (isSquared ? Math.sqrt(unit) : unit) / (2 * Math.sqrt(value));
    const projectItem = (_: number, item: number): number => {
      let coordinate = 0;
      for (let i = 0; i < count; i++)
        coordinate += vector[i] * (means[i] - getSquaredDistance(landmarks[i], item));
      return scale * coordinate;
    };
    const coordinates = await mapYielding(zeros, projectItem, signal);
    return { coordinates, varianceRatio: value / total };
  };
  return [await computeNextAxis(), await computeNextAxis()];
}

/** Orthogonalizes `vector` against `others` and normalizes it. Returns its residual norm. */
function normalize(vector: Float64Array, others: readonly Float64Array[]): number {
  for (const other of others) {
    const overlap = computeDot(vector, other);
    for (let index = 0; index < vector.length; index++) vector[index] -= overlap * other[index];
  }
  const length = Math.sqrt(computeDot(vector, vector));
  for (let index = 0; index < vector.length; index++) vector[index] /= length || 1;
  return length;
}
