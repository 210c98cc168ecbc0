// The p-median problems of Beasley's OR-Library: a header "n m p", then edges "from to length".

import type { Graph } from '../../data/graph/graph.js';
import { WHITESPACE } from '../delimited/records.js';
import { splitFields } from './fields.js';
import { NumberedParser } from './numbered.js';

/** The format holds small problems, and deduplicating edges needs a Map. */
const MAX_EDGE_COUNT = 2 ** 22;

export class OrLibraryParser extends NumberedParser {
  #rowCount = 0;
  readonly #edgeIndices = new Map<string, number>();

  read(text: string): void {
    const fields = splitFields(text, WHITESPACE);
    if (fields.length === 0 || fields[0] === '\x1a') return;
    if (!this.declared) {
      this.declareCounts(fields[0], fields[1], text, 'nodes edges medians');
      return;
    }
    if (++this.#rowCount > MAX_EDGE_COUNT)
      throw this.createFileError(`more than the limit of ${MAX_EDGE_COUNT} edges`, 'ERR_TOO_LARGE');
    this.readEdge(fields, 0, text);
    // The published optima hold only if a repeated edge takes its last length, not its shortest.
    const endpoints = fields.slice(0, 2).sort().join();
    const earlierIndex = this.#edgeIndices.get(endpoints);
    if (earlierIndex === undefined) {
      this.#edgeIndices.set(endpoints, this.edgeCount - 1);
    } else {
      this.edges.length?.copyWithin(earlierIndex, this.edgeCount - 1);
      this.edgeCount--;
    }
  }

  finish(): Graph {
    this.checkCount('edges', this.#rowCount);
    return this.toGraph(false);
  }
}
