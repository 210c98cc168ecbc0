// Matrix Market. Entry (i, j) is the length of the edge from i to j.

import type { Graph } from '../../data/graph/graph.js';
import { WHITESPACE } from '../delimited/records.js';
import { type Field, splitFields } from './fields.js';
import { NumberedParser } from './numbered.js';

/** SciPy adds `unsigned-integer` to the standard. A real Hermitian matrix is symmetric. */
const BANNER =
  /^\s*%+matrixmarket\s+matrix\s+(coordinate|array)\s+(real|double|(?:unsigned-)?integer|pattern)\s+(general|symmetric|hermitian)\s*$/;

export class MatrixMarketParser extends NumberedParser {
  #isSymmetric?: boolean;
  #isDense = false;
  #entryCount = 0;
  /** The position of the next entry of a dense matrix. */
  #row = 1;
  #column = 1;

  read(text: string): void {
    const fields = splitFields(text, WHITESPACE);
    if (fields.length === 0) return;
    if (this.#isSymmetric === undefined) {
      this.#readBanner(text);
    } else if (typeof fields[0] === 'string' && fields[0].startsWith('%')) {
      return;
    } else if (this.declared) {
      this.#entryCount++;
      if (this.#isDense) this.#readDenseEntry(fields, text, this.declared.nodes);
      else this.readEdge(fields, 0, text);
    } else {
      const size = Number(fields[0]);
      const denseCount = this.#isSymmetric ? (size * (size + 1)) / 2 : size * size;
      if (this.#isDense) this.declareCounts(fields[0], denseCount, text, 'rows columns');
      else this.declareCounts(fields[0], fields[2], text, 'rows columns entries');
      if (fields[0] !== fields[1]) throw this.createLineError(text, 'as many rows as columns');
    }
  }

  finish(): Graph {
    this.checkCount('edges', this.#entryCount);
    return this.toGraph(!this.#isSymmetric);
  }

  #readBanner(text: string): void {
    const [, storage, valueType, symmetry] = BANNER.exec(text.toLowerCase()) ?? [];
    if (!storage) {
      throw this.createLineError(
        text,
        '"%%MatrixMarket matrix", then coordinate or array, then real, integer or pattern, then ' +
          'general or symmetric; complex and skew-symmetric entries cannot be lengths',
      );
    }
    this.hasLengths = valueType !== 'pattern';
    this.#isSymmetric = symmetry !== 'general';
    this.#isDense = storage === 'array';
    if (this.#isDense)
      this.info.warnings.add('Entries of 0 or infinity are not edges, as in SciPy.');
  }

  /** Entries are in column-major order. A symmetric matrix has only its lower triangle. */
  #readDenseEntry(fields: readonly Field[], text: string, size: number): void {
    if (fields.length !== 1) throw this.createLineError(text, 'one entry of the matrix');
    const length = /^inf(inity)?$/i.test(`${fields[0]}`) ? 0 : this.parseLength(fields[0]);
    if (length > 0) this.addEdge(this.#row, this.#column, length);
    if (this.#row++ < size) return;
    this.#column++;
    this.#row = this.#isSymmetric ? this.#column : 1;
  }
}
