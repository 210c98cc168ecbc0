// The node keys of an edge list. Each is stored as a number: an integer encodes itself, and
// i + 0.5 encodes the i-th text.

import { forEachRange, type Steps } from '../../async/steps.js';
import type { KeyedEdges } from '../../data/graph/edges.js';
import { createMappedNodes } from '../../data/graph/nodes.js';
import {
  indexNodes,
  MAX_MAPPED_NODE_COUNT,
  mapKeys,
  type Structure,
} from '../../data/graph/structure.js';
import { createFileError } from './errors.js';
import type { Field } from './fields.js';

/** As numpy and pandas write integers that share an array with lengths. */
const INTEGER_AS_DECIMAL = /^-?(0|[1-9]\d{0,14})([.,]0+|\.\d+e\+\d+)$/i;

type Edges = Pick<KeyedEdges, 'length'> & { from: Float64Array; to: Float64Array };

export class Keys {
  /** The index in `#texts` of every spelling. */
  readonly #indices = new Map<string, number>();
  /** The indices of the texts that are not in NFC, by their NFC form. */
  readonly #decomposedIndices = new Map<string, number>();
  readonly #texts: string[] = [];
  #hasOnlyIntegers = true;
  #hasNumbers = false;

  constructor(private readonly file: string) {}

  /** Only for the endpoints of an edge that is added: every encoded key becomes a node. */
  encode(field: Field): number {
    if (typeof field === 'string') return (this.#indices.get(field) ?? this.#addText(field)) + 0.5;
    this.#hasNumbers = true;
    return field;
  }

  hasText(field: Field): boolean {
    return typeof field === 'string' && this.#indices.has(field);
  }

  /**
   * Canonically equivalent spellings, such as "ü" composed and decomposed, are one key. It keeps
   * the file's spelling if there is only one, and is otherwise in NFC.
   */
  #addText(text: string): number {
    const normalized = text.normalize();
    const isNormalized = normalized === text;
    if (this.#indices.size + (isNormalized ? 1 : 2) > MAX_MAPPED_NODE_COUNT) {
      throw createFileError(
        this.file,
        `more than ${MAX_MAPPED_NODE_COUNT} nodes whose keys are text`,
        'ERR_TOO_LARGE',
      );
    }
    let index =
      this.#decomposedIndices.get(normalized) ??
      (isNormalized ? undefined : this.#indices.get(normalized));
    if (index === undefined) {
      index = this.#texts.push(text) - 1;
      if (!isNormalized) this.#decomposedIndices.set(normalized, index);
    } else {
      this.#texts[index] = normalized;
      this.#indices.set(normalized, index);
    }
    this.#indices.set(text, index);
    this.#hasOnlyIntegers &&=
      INTEGER_AS_DECIMAL.test(text) && Number.isSafeInteger(parseInteger(text));
    return index;
  }

  /** Keys are numbers if all are integers, and otherwise all are strings, spelt as in the file. */
  *toStructure(edges: Edges, directed: boolean, asText: boolean): Steps<Structure> {
    const texts = this.#texts;
    if (this.#hasOnlyIntegers && !asText) {
      for (const codes of texts.length > 0 ? [edges.from, edges.to] : []) {
        yield* forEachRange(codes.length, (begin, end) => {
          for (let edge = begin; edge < end; edge++) {
            if (!Number.isInteger(codes[edge]))
              codes[edge] = parseInteger(texts[codes[edge] - 0.5]);
          }
        });
      }
      return yield* indexNodes({ ...edges, hasOnlyNumbers: true }, directed);
    }
    if (!this.#hasNumbers) {
      const from = yield* mapKeys(edges.from, Math.floor);
      const to = yield* mapKeys(edges.to, Math.floor);
      return {
        nodes: createMappedNodes(texts, this.#indices),
        directed,
        from,
        to,
        length: edges.length,
      };
    }
    const structure = yield* indexNodes({ ...edges, hasOnlyNumbers: false }, directed);
    const keys: string[] = [];
    const indices = new Map<string, number>();
    yield* forEachRange(structure.nodes.count, (begin, end) => {
      for (let index = begin; index < end; index++) {
        const code = structure.nodes.keyAt(index) as number;
        keys.push(Number.isInteger(code) ? String(code) : texts[code - 0.5]);
        indices.set(keys[index], index);
      }
    });
    return { ...structure, nodes: createMappedNodes(keys, indices) };
  }
}

function parseInteger(text: string): number {
  return Number(text.replace(',', '.'));
}
