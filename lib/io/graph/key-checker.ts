// Rejects an edge list in which a line may not be what it was read as: a header, a comment or a
// damaged row that was read as an edge, or the reverse. Each test needs the whole file.

import { forEachRange, type Steps } from '../../async/steps.js';
import type { Nodes } from '../../data/graph/nodes.js';
import type { Message } from '../../errors.js';
import { describeValue } from '../../errors.js';
import type { ReadGraphOptions } from '../../schema/files.js';
import { isMissing } from '../table/cells.js';
import { createFileError } from './errors.js';
import { type Field, startsAsComment, startsWithLetter } from './fields.js';
import type { EdgeLayout } from './layout.js';

const HEADER_CHOICE = [
  { option: 'header', value: true },
  ' or ',
  { option: 'header', value: false },
];

/** Words among numeric keys count as damage if one row has them, or at most this fraction. */
const MAX_STRAY_FRACTION = 0.01;

const isWord = (key: Field): boolean =>
  typeof key === 'string' && (startsWithLetter(key) || !/^-?\d[\d.,e+]*$/.test(key));

export class KeyChecker {
  #rowCount = 0;
  #firstRow?: { from: Field; to: Field; line: number };
  #isFirstRowIsolated = true;
  #maxLaterKey = -Infinity;
  #wordRowCount = 0;
  #firstWord?: { key: Field; line: number };
  #hasOnlyMissingWords = true;
  #hasCommentPrefix = false;

  constructor(
    private readonly file: string,
    private readonly options: ReadGraphOptions,
    private readonly layout: EdgeLayout,
  ) {}

  addEdge(from: Field, to: Field, line: number): void {
    if (this.#rowCount++ === 0) this.#firstRow = { from, to, line };
    if (typeof from === 'number' && typeof to === 'number') {
      if (this.#rowCount > 1) this.#maxLaterKey = Math.max(this.#maxLaterKey, from, to);
      return;
    }
    if (this.#rowCount > 1 && this.#isFirstRowIsolated) {
      const keys = [this.#firstRow?.from, this.#firstRow?.to, from, to].map((key) =>
        `${key}`.normalize(),
      );
      this.#isFirstRowIsolated = keys.slice(2).every((key) => keys.indexOf(key) >= 2);
    }
    const key = isWord(from) ? from : isWord(to) ? to : undefined;
    if (key === undefined) return;
    this.#wordRowCount++;
    this.#firstWord ??= { key, line };
    this.#hasOnlyMissingWords &&= isMissing(key);
    this.#hasCommentPrefix ||= key === from && startsAsComment(`${key}`);
  }

  *check(nodes: Nodes): Steps<void> {
    const { header, textKeys } = this.options;
    if (header === undefined && this.layout.header) this.#checkHeader(this.layout.header, nodes);
    else if (header === undefined && !this.layout.isKonect) this.#checkCountsRow();
    if (textKeys) return;
    if (this.#hasCommentPrefix) yield* this.#checkCommentedEdges(nodes);
    this.#checkStrayWords();
    if (header === undefined && !this.layout.header) this.#checkIsolatedFirstRow();
  }

  /** In two columns of text, names that are read as an edge form a component of their own. */
  #checkIsolatedFirstRow(): void {
    const { from = 0, to = 0, line } = this.#firstRow ?? {};
    const mayBeNames =
      this.layout.columns.length === 2 && !this.layout.hasAttributes && isWord(from) && isWord(to);
    if (!mayBeNames || this.#rowCount < 2 || !this.#isFirstRowIsolated) return;
    this.#reject([
      `line ${line} could be a header or an edge, as no other line has ${describeValue(from)} or `,
      [`${describeValue(to)}. Use `, HEADER_CHOICE],
    ]);
  }

  #checkHeader(header: readonly string[], nodes: Nodes): void {
    const endpointNames = this.layout.columns.slice(0, 2).map((index) => header[index]);
    const key = endpointNames.find((name) => nodes.indexOf(name) >= 0);
    if (key === undefined) return;
    this.#reject([
      `the first row could be a header or an edge, as ${describeValue(key)} is also a node. Use `,
      HEADER_CHOICE,
    ]);
  }

  /** A first line "nodes edges" has the shape of an edge. */
  #checkCountsRow(): void {
    const { from: nodeCount, to: edgeCount, line } = this.#firstRow ?? {};
    const surplus = Number(nodeCount) - this.#maxLaterKey;
    if (edgeCount !== this.#rowCount - 1 || (surplus !== 0 && surplus !== 1)) return;
    this.#reject([
      `line ${line} could be an edge, or the counts of ${nodeCount} nodes and ${edgeCount} edges. `,
      ['Use ', HEADER_CHOICE, ', or for a p-median problem of the OR-Library, '],
      { option: 'format', value: 'orLibrary' },
    ]);
  }

  #checkCommentedEdges(nodes: Nodes): Steps<void> {
    return forEachRange(nodes.count, (begin, end) => {
      for (let index = begin; index < end; index++) {
        const key = `${nodes.keyAt(index)}`;
        const bareKey = key.replace(/^[#%]+\s*/, '');
        if (bareKey === key || nodes.indexOf(bareKey) < 0) continue;
        this.#reject([
          `a line that starts with ${describeValue(key)} could be an edge of that node, or an edge of `,
          `${describeValue(bareKey)} that is commented out. Use `,
          { option: 'textKeys', value: true },
          ' to read it as an edge, or delete the line',
        ]);
      }
    });
  }

  #checkStrayWords(): void {
    if (!this.#firstWord || this.#wordRowCount === this.#rowCount) return;
    const isRare = this.#wordRowCount <= Math.max(1, MAX_STRAY_FRACTION * this.#rowCount);
    if (!isRare && !this.#hasOnlyMissingWords) return;
    const { key, line } = this.#firstWord;
    const remedy =
      line === this.#firstRow?.line
        ? ['if the line holds names, ', { option: 'header', value: true }]
        : 'otherwise correct or delete the line';
    this.#reject([
      `line ${line} has the key ${describeValue(key)} among keys that are numbers. If it is a node, `,
      ['use ', { option: 'textKeys', value: true }, '; ', remedy],
    ]);
  }

  #reject(message: Message): never {
    throw createFileError(this.file, message, 'ERR_AMBIGUOUS');
  }
}
