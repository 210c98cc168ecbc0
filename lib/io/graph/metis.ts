// METIS: a header "n m [format [weights]]", then one line for each node that lists its neighbours.
// The format's three digits say whether a line starts with a size, whether node weights follow, and
// whether a length follows each neighbour. Sizes and node weights are skipped.

import type { Graph } from '../../data/graph/graph.js';
import { WHITESPACE } from '../delimited/records.js';
import { type Field, splitFields } from './fields.js';
import { NumberedParser } from './numbered.js';

export class MetisParser extends NumberedParser {
  #node = 0;
  #skippedFieldCount = 0;
  /** Each edge's hash is added at one endpoint and subtracted at the other, so the sum must be 0. */
  #symmetryChecksum = 0;

  read(text: string): void {
    if (/^\s*%/.test(text)) return;
    const fields = splitFields(text, WHITESPACE);
    if (!this.declared) {
      if (fields.length > 0) this.#readHeader(fields, text);
    } else if (this.#node < this.declared.nodes) {
      this.#readNeighbours(++this.#node, fields, text);
    } else if (fields.length > 0) {
      throw this.createLineError(text, `no more than the header's ${this.declared.nodes} nodes`);
    }
  }

  #readHeader(
    [nodes, edges, format = 0, weights = 1, ...rest]: readonly Field[],
    text: string,
  ): void {
    const syntax = 'nodes edges [format [weights]]';
    this.declareCounts(nodes, edges, text, syntax);
    const digits = String(format).padStart(3, '0');
    if (
      !/^[01]{3}$/.test(digits) ||
      typeof weights !== 'number' ||
      weights < 0 ||
      rest.length > 0
    ) {
      throw this.createLineError(text, `"${syntax}"`);
    }
    this.#skippedFieldCount = Number(digits[0]) + Number(digits[1]) * Math.max(weights, 1);
    if (this.#skippedFieldCount > 0) this.info.warnings.add('Node sizes and weights are ignored.');
    this.hasLengths = digits[2] === '1';
  }

  #readNeighbours(node: number, fields: readonly Field[], text: string): void {
    const stride = this.hasLengths ? 2 : 1;
    if (
      fields.length < this.#skippedFieldCount ||
      (fields.length - this.#skippedFieldCount) % stride !== 0
    ) {
      const lengths = this.hasLengths ? ', each with a length' : '';
      throw this.createLineError(
        text,
        `${this.#skippedFieldCount} node weights and sizes, then neighbours${lengths}`,
      );
    }
    for (let index = this.#skippedFieldCount; index < fields.length; index += stride) {
      const neighbour = this.parseNode(fields[index]);
      const length = this.hasLengths ? this.parseLength(fields[index + 1]) : undefined;
      if (neighbour >= node) this.addEdge(node, neighbour, length);
      const hash = hashInteger(
        hashInteger(hashInteger(Math.min(node, neighbour)) + Math.max(node, neighbour)) +
          (length ?? 0),
      );
      this.#symmetryChecksum = (this.#symmetryChecksum + Math.sign(neighbour - node) * hash) | 0;
    }
  }

  finish(): Graph {
    this.checkCount('nodes', this.#node);
    if (this.#symmetryChecksum !== 0)
      throw this.createFileError(
        'an edge is not listed identically at both endpoints, as METIS requires',
      );
    this.checkCount('edges', this.edgeCount);
    return this.toGraph(false);
  }
}

function hashInteger(value: number): number {
  const scrambled = Math.imul(value, 0x9e3779b1);
  return scrambled ^ (scrambled >>> 15);
}
