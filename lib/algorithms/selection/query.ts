// The part of a selection request that is common to points, items and graphs.

import { forEachItemYielding } from '../../async/yield.js';
import { allocateArray, packDistinctIndices } from '../../data/arrays.js';
import { packRowValues } from '../../data/records.js';
import { createInvalidNumberError, createOptionError } from '../../errors.js';
import { requireOption, type ValidatedOptions } from '../../schema/option.js';
import type { SelectionQuery, selectionQuerySchema } from '../../schema/selection.js';
import type { Numbers } from '../../schema/validators.js';

export type QueryOptions = ValidatedOptions<typeof selectionQuerySchema> & { signal?: AbortSignal };

type Rule = Pick<SelectionQuery, 'method' | 'lambda' | 'radius'>;

const DEFAULT_LAMBDA = 0.5;

/** Applies the defaults that depend on other options, and rejects combinations with no meaning. */
export function resolveRule(options: Omit<QueryOptions, 'fixed'>): Rule {
  const { k, radius, scores } = options;
  const { method = scores === undefined ? 'coverage' : 'mmr' } = options;
  if (k === undefined && radius === undefined) {
    throw createOptionError('k', 'or ', { option: 'radius' }, ' is required');
  }
  const methodOption = { option: 'method', value: method };
  if (method === 'mmr') requireOption(scores, 'scores');
  else if (options.lambda !== undefined) {
    throw createOptionError('lambda', 'does not apply with ', methodOption);
  } else if (method === 'coverage' && scores !== undefined) {
    const hint = ['; to favour some rows, give them greater ', { option: 'weights' }];
    throw createOptionError('scores', 'does not apply with ', methodOption, hint);
  }
  // A radius already keeps the picks apart, so the best of each group of duplicates should win.
  const { lambda = radius === undefined ? DEFAULT_LAMBDA : 1 } = options;
  return { method, lambda, radius };
}

export async function packQuery(
  rule: Rule,
  input: unknown,
  size: number,
  { k = size, fixed, scores, signal }: QueryOptions,
): Promise<SelectionQuery> {
  return {
    ...rule,
    maxPicks: Math.min(k, size),
    fixed: fixed?.length ? await packFixed(fixed, size, k, signal) : undefined,
    scores: scores === undefined ? undefined : await packScores(scores, input, size, signal),
  };
}

async function packFixed(fixed: Numbers, size: number, k: number, signal?: AbortSignal) {
  const indices = (await packDistinctIndices(fixed, size, 'fixed', signal)) as Float64Array;
  if (indices.length <= k) return indices;
  const problem = `has ${indices.length} entries; expected at most `;
  throw createOptionError('fixed', problem, { option: 'k' }, `, which is ${k}`);
}

/** Always a copy: scores order a native heap, so the caller must not be able to change them. */
async function packScores(
  scores: Numbers | string,
  input: unknown,
  size: number,
  signal?: AbortSignal,
): Promise<Float64Array> {
  const values = await packRowValues('scores', scores, input, size, signal);
  const packed = values === scores ? allocateArray(Float64Array, size, 'scores') : values;
  const copyScore = (row: number): void => {
    packed[row] = values[row];
    if (Number.isFinite(packed[row])) return;
    throw createInvalidNumberError(`scores: row ${row}`, values[row], 'a finite number');
  };
  await forEachItemYielding(size, 4, copyScore, signal);
  return packed;
}
