// The part of a k-medoids request that is common to points, items and graphs.

import { packCandidates, packDistinctIndices } from '../../data/arrays.js';
import { findPartitionPoint } from '../../data/search.js';
import { createInvalidValueError, createOptionError, ExemplarsError } from '../../errors.js';
import type { KRange } from '../../schema/common.js';
import type { KMedoidsFit, kMedoidsFitSchema } from '../../schema/kmedoids.js';
import { kMedoidsParameters } from '../../schema/kmedoids.js';
import { isList, pickOptions, type ValidatedOptions } from '../../schema/option.js';
import type { Numbers } from '../../schema/validators.js';
import { assertKAtMost, resolveK } from '../k-range.js';
import { addTimeLimit, type TimeLimit } from './limits.js';
import { KMedoidsModel } from './model.js';

type FitOptions = Omit<ValidatedOptions<typeof kMedoidsFitSchema>, 'capacities' | 'demands'> &
  TimeLimit & { signal?: AbortSignal };

/** Where `init` is a model, the caller adds its medoids to the result. */
export async function packFit(
  options: FitOptions,
  size: number,
  noun?: 'site',
): Promise<KMedoidsFit> {
  const { method, epsilon, signal } = options;
  if (epsilon > 0 && method !== 'trikmeds')
    throw createOptionError('epsilon', 'needs ', { option: 'method' }, ' "trikmeds"');
  const fixed = options.fixed?.length
    ? (await packDistinctIndices(options.fixed, size, 'fixed', signal, noun))?.sort()
    : undefined;
  const listed =
    options.candidates && (await packCandidates(options.candidates, size, signal, noun));
  const candidates = listed && fixed ? await mergeIndices(listed, fixed, size, signal) : listed;
  const model = options.init instanceof KMedoidsModel ? options.init : undefined;
  if (options.init && !model && !isList(options.init)) {
    const expected = 'a list of medoids, or a model from kMedoids or KMedoidsModel.fromJSON';
    throw createInvalidValueError('ERR_INVALID_OPTION', { option: 'init' }, options.init, expected);
  }
  const init = model
    ? undefined
    : await packDistinctIndices(options.init as Numbers, size, 'init', signal, noun);
  const range = model
    ? resolveRefitK(options.k, model.k)
    : resolveK(options.k, init?.length, 'ERR_INVALID_OPTION');
  if (init && candidates) validateInit(init, candidates);
  if (fixed) validateFixed(fixed, range, init);
  const limitName = `the number of ${candidates ? 'candidates' : `${noun ?? 'item'}s`}`;
  assertKAtMost(range, candidates?.length ?? size, limitName);
  const { min: minK, max: maxK, isRange } = range;
  const parameters = pickOptions(options, kMedoidsParameters);
  return addTimeLimit(
    { minK, maxK, isRange, init, candidates, fixed, ...parameters },
    options,
    size,
  );
}

function resolveRefitK(k: KRange | undefined, previousK: number): KRange {
  if (!k) return { min: previousK, max: previousK, isRange: false };
  if (k.min >= previousK) return k;
  const location = { option: k.isRange ? 'k.min' : 'k' };
  const expected = `at least ${previousK}, the k of the model in init`;
  throw createInvalidValueError('ERR_OUT_OF_RANGE', location, k.min, expected);
}

function mergeIndices(a: Float64Array, b: Float64Array, size: number, signal?: AbortSignal) {
  const both = new Float64Array(a.length + b.length);
  both.set(a);
  both.set(b, a.length);
  return packCandidates(both, size, signal);
}

function validateInit(init: Float64Array, sortedCandidates: Float64Array): void {
  const position = init.findIndex((item) => !includesSorted(sortedCandidates, item));
  if (position < 0) return;
  const message = [{ option: 'init' }, `: entry ${position} is not among the candidates`];
  throw new ExemplarsError('ERR_INVALID_OPTION', message);
}

function validateFixed(fixed: Float64Array, k: KRange, init?: Float64Array): void {
  if (init && init.filter((item) => includesSorted(fixed, item)).length < fixed.length)
    throw createOptionError('init', 'must include every entry of ', { option: 'fixed' });
  if (k.min >= fixed.length) return;
  const expected = [`at least ${fixed.length}, the number of entries in `, { option: 'fixed' }];
  throw createInvalidValueError(
    'ERR_OUT_OF_RANGE',
    { option: k.isRange ? 'k.min' : 'k' },
    k.min,
    expected,
  );
}

function includesSorted(sorted: Float64Array, value: number): boolean {
  return sorted[findPartitionPoint(sorted.length, (index) => sorted[index] < value)] === value;
}
