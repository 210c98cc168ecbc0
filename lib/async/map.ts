import { forEachIndexYielding } from './yield.js';

/** `Array.from(items, transform)`, in time slices. */
export async function mapYielding<Item, Result>(
  items: ArrayLike<Item>,
  transform: (item: Item, index: number) => Result,
  signal?: AbortSignal,
): Promise<Result[]> {
  const results: Result[] = [];
  const append = (index: number): number => results.push(transform(items[index], index));
  await forEachIndexYielding(items.length, append, signal);
  return results;
}
