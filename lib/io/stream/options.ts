import type { Layout } from '../../data/layout.js';
import { ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';

/** Options that give a later file the columns of the first, whatever its own rows suggest. */
export function inheritColumns<Options extends ReadOptions>(
  options: Options,
  first: Layout,
): Options {
  const getKey = ({ name, position }: Layout['labels' | 'features'][number]): string | number =>
    first.columns ? name : position;
  const columns = options.columns ?? first.features.map(getKey);
  return { ...options, columns, labels: first.labels.map(getKey) };
}

/** Rejects a later file whose points have other columns than the first file's. */
export function assertSameSchema(later: Layout, first: Layout, { columns }: ReadOptions): void {
  const createMismatchError = (noun: string, actual: number, expected: number): ExemplarsError =>
    new ExemplarsError(
      'ERR_SHAPE',
      `${later.file}: has ${actual} ${noun}; ${first.file} has ${expected}`,
    );
  // Only names that the caller chose make further columns harmless.
  const isChosenByName = first.columns && columns?.every((key) => typeof key === 'string');
  if (!isChosenByName && later.fields !== first.fields) {
    throw createMismatchError('columns', later.fields, first.fields);
  }
  if (later.width !== first.width)
    throw createMismatchError('numbers in a row', later.width, first.width);
  const index = first.columns?.findIndex((name, index) => name !== later.columns?.[index]) ?? -1;
  if (index < 0) return;
  const message = `${later.file}: has no column "${first.columns?.[index]}" where ${first.file} has`;
  throw new ExemplarsError('ERR_SHAPE', message);
}
