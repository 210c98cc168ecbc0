export interface ScoredItem {
  item: number;
  score: number;
}

/** The `size` items of highest score. Of equal scores, the lowest item wins. */
export class TopK {
  /** A binary heap, with the worst entry first. */
  readonly #heap: ScoredItem[] = [];

  constructor(readonly size: number) {}

  /** The score that an item must exceed to enter. */
  get threshold(): number {
    return this.#heap.length < this.size ? -Infinity : (this.#heap[0]?.score ?? Infinity);
  }

  /** Items must be offered in ascending order. */
  offer(item: number, score: number): void {
    const heap = this.#heap;
    if (heap.length < this.size) {
      // A list in order from worst to best is a heap.
      if (heap.push({ item, score }) === this.size) heap.sort(compareEntries);
      return;
    }
    if (!(score > this.threshold)) return;
    const entry = Object.assign(heap[0], { item, score });
    let index = 0;
    for (let child = 1; child < heap.length; index = child, child = 2 * child + 1) {
      if (child + 1 < heap.length && compareEntries(heap[child + 1], heap[child]) < 0) child++;
      if (compareEntries(entry, heap[child]) < 0) break;
      heap[index] = heap[child];
    }
    heap[index] = entry;
  }

  /** In descending order of score. */
  getRanked(): ScoredItem[] {
    return this.#heap.toSorted((a, b) => compareEntries(b, a));
  }

  /** In ascending order of item. */
  getSortedItems(): number[] {
    return this.#heap.map(({ item }) => item).sort((a, b) => a - b);
  }
}

/** Negative if `a` is worse than `b`. */
function compareEntries(a: ScoredItem, b: ScoredItem): number {
  return a.score - b.score || b.item - a.item;
}
