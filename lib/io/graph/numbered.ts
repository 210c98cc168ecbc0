// Formats whose header declares nodes 1 to n, and a count of edges.

import { createGraph, createGraphFromEdges, type Graph } from '../../data/graph/graph.js';
import { indexOneBasedNodes } from '../../data/graph/structure.js';
import { createInvalidValueError } from '../../errors.js';
import type { Field } from './fields.js';
import { Parser } from './parser.js';

/** A header may declare this many more nodes than there are endpoints. Bounds the allocation. */
const MAX_ISOLATED_NODE_COUNT = 2 ** 20;

export abstract class NumberedParser extends Parser {
  protected declared?: { nodes: number; edges: number };
  /** Whether every edge has a length, once the header or the first edge has said so. */
  protected hasLengths?: boolean;

  protected declareCounts(nodes: Field, edges: Field, text: string, syntax: string): void {
    if (this.declared) throw this.createLineError(text, 'only one header');
    if (!(typeof nodes === 'number' && nodes > 0 && typeof edges === 'number' && edges >= 0)) {
      throw this.createLineError(text, `"${syntax}", with at least one node`);
    }
    this.declared = { nodes, edges };
  }

  protected parseNode(field: Field): number {
    const count = this.declared?.nodes;
    if (typeof field === 'number' && (count === undefined || (field >= 1 && field <= count)))
      return field;
    const expected = count === undefined ? 'an integer' : `a number from 1 to ${count}`;
    throw createInvalidValueError('ERR_FILE_FORMAT', `${this.location}: a node`, field, expected);
  }

  /** Adds the edge "from to [length]" that starts at `fields[first]`. */
  protected readEdge(fields: readonly Field[], first: number, text: string, prefix = ''): void {
    this.hasLengths ??= fields.length > first + 2;
    if (fields.length !== first + (this.hasLengths ? 3 : 2)) {
      throw this.createLineError(text, `"${prefix}from to${this.hasLengths ? ' length' : ''}"`);
    }
    const length = this.hasLengths ? this.parseLength(fields[first + 2]) : undefined;
    this.addEdge(this.parseNode(fields[first]), this.parseNode(fields[first + 1]), length);
  }

  protected checkCount(quantity: 'nodes' | 'edges', actual: number): void {
    const declared = this.declared?.[quantity];
    if (declared === actual) return;
    if (declared === undefined)
      throw this.createFileError('has no header with the numbers of nodes and edges');
    const hint = actual < declared ? '; it may be truncated' : '';
    throw this.createFileError(
      `the header declares ${declared} ${quantity}, but the file has ${actual}${hint}`,
    );
  }

  /** A format's undirected edge runs both ways whatever the option `directed` says. */
  protected toGraph(hasArcs: boolean): Graph {
    const { edges } = this;
    const directed = hasArcs && (this.options.directed ?? true);
    const nodes = this.declared?.nodes;
    if (nodes === undefined && this.edgeCount === 0)
      throw this.createFileError('has no edges', 'ERR_EMPTY');
    if (nodes === undefined)
      return createGraphFromEdges({ ...edges, hasOnlyNumbers: true }, directed);
    if (nodes > 2 * this.edgeCount + MAX_ISOLATED_NODE_COUNT) {
      throw this.createFileError(
        `the header declares ${nodes} nodes, far more than ${this.edgeCount} edges can connect`,
      );
    }
    return createGraph(indexOneBasedNodes(nodes, edges, directed), directed);
  }
}
