import { forEachItemYielding } from '../../async/yield.js';
import { packCandidates } from '../../data/arrays.js';
import { getDiagnostics, type WithDiagnostics } from '../../schema/diagnostics.js';
import { type MedoidQuery, medoidParameters, type NativeMedoids } from '../../schema/medoid.js';
import { hasOnlyDefaults, pickOptions } from '../../schema/option.js';
import type { Numbers } from '../../schema/validators.js';

export interface RankedMedoid {
  index: number;
  /** The weighted mean distance from this item to all items, itself included. */
  energy: number;
}

export interface MedoidResult extends RankedMedoid, WithDiagnostics {
  /** Whether the answer is proven. */
  exact: boolean;
  /** How many times the distances from one item to all were computed. */
  rowsComputed: number;
  /** The best items, best first. */
  top: RankedMedoid[];
}

type Options = Omit<MedoidQuery, 'candidates'> & { candidates?: Numbers; signal?: AbortSignal };

/** The query for a search among `size` items. Undefined stands for the defaults. */
export async function packQuery(options: Options, size: number): Promise<MedoidQuery | undefined> {
  const candidates =
    options.candidates && (await packCandidates(options.candidates, size, options.signal));
  if (!candidates && hasOnlyDefaults(options, medoidParameters)) return undefined;
  return { candidates, ...pickOptions(options, medoidParameters) };
}

/** `createEntry` makes each entry of `top`. */
export async function unpackMedoids<Ranked extends RankedMedoid>(
  nativeResult: NativeMedoids,
  createEntry: (index: number, energy: number) => Ranked,
  signal?: AbortSignal,
): Promise<Omit<MedoidResult, 'top'> & { top: Ranked[] }> {
  const { index, energy, exact, rowsComputed, pairs } = nativeResult;
  const top = [createEntry(index, energy)];
  if (pairs) {
    const append = () => top.push(createEntry(pairs[2 * top.length], pairs[2 * top.length + 1]));
    await forEachItemYielding(pairs.length / 2 - 1, RANK_STEPS, append, signal);
  }
  return { index, energy, exact, rowsComputed, top, diagnostics: getDiagnostics(nativeResult) };
}

/** Making an object costs about this many simple steps. */
const RANK_STEPS = 8;
