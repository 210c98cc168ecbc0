/** The first index in [0, length] where `predicate` is false. It must be true of a prefix. */
export function findPartitionPoint(length: number, predicate: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    if (predicate(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
