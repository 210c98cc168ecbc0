// The formats of the DIMACS and PACE challenges: comments "c …", perhaps a header "p sp n m", and
// arcs "a from to length", edges "e from to" or, under "p tw n m", edges "from to". Node
// descriptors "n node value" are skipped.

import type { Graph } from '../../data/graph/graph.js';
import { WHITESPACE } from '../delimited/records.js';
import { type Field, splitFields } from './fields.js';
import { NumberedParser } from './numbered.js';

export class DimacsParser extends NumberedParser {
  /** The prefix of every edge line, set by the first. */
  #prefix?: string;

  read(text: string): void {
    const fields = splitFields(text, WHITESPACE);
    const [kind] = fields;
    if (kind === undefined || (typeof kind === 'string' && /^[c#%]/.test(kind))) return;
    if (kind === 'p') {
      this.#readHeader(fields, text);
      return;
    }
    if (kind === 'n') {
      if (fields.length > 3) throw this.createLineError(text, '"n node value"');
      this.parseNode(fields[1]);
      this.info.warnings.add('The node values in "n" lines are ignored.');
      return;
    }
    const prefix = kind === 'a' ? 'a ' : kind === 'e' ? 'e ' : '';
    this.#prefix ??= prefix;
    if (prefix !== this.#prefix)
      throw this.createLineError(text, `"${this.#prefix}from to …", as above`);
    this.readEdge(fields, prefix ? 1 : 0, text, prefix);
  }

  #readHeader(fields: readonly Field[], text: string): void {
    if (this.edgeCount > 0) throw this.createLineError(text, 'only one header, before the edges');
    const isFlowProblem = fields[1] === 'max' || fields[1] === 'min';
    if (isFlowProblem)
      throw this.createLineError(text, 'a graph with lengths, not with capacities');
    this.declareCounts(fields[2], fields[3], text, 'p sp nodes edges');
  }

  finish(): Graph {
    // Many files of the colouring challenge count each edge once per endpoint.
    const countsEnds = this.#prefix === 'e ' && this.declared?.edges === 2 * this.edgeCount;
    if (this.declared && !countsEnds) this.checkCount('edges', this.edgeCount);
    return this.toGraph(this.#prefix === 'a ');
  }
}
