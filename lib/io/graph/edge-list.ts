// One edge on each line, as SNAP, KONECT, NetworkX, OSMnx, pgRouting and spreadsheets write them.

import type { Steps } from '../../async/steps.js';
import { createGraph, type Graph } from '../../data/graph/graph.js';
import type { Structure } from '../../data/graph/structure.js';
import type { Message } from '../../errors.js';
import { describeValue } from '../../errors.js';
import type { ReadGraphOptions } from '../../schema/files.js';
import { splitRecord } from '../delimited/records.js';
import { referToOption } from '../messages.js';
import { type Decimal, isMissing, isNumeric, toNumber } from '../table/cells.js';
import { AttributeReader, splitDictionary } from './attributes.js';
import {
  createColumnsError,
  formatColumnsAdvice,
  hasEndpointNames,
  isLengthName,
} from './columns.js';
import { DirectionColumn, type EdgeDirection } from './direction.js';
import { type Field, splitFields, startsAsComment } from './fields.js';
import type { GraphFileInfo } from './info.js';
import { KeyChecker } from './key-checker.js';
import { Keys } from './keys.js';
import { type EdgeLayout, findLayout } from './layout.js';
import { Parser } from './parser.js';
import { hasTimestamps } from './timestamps.js';

export class EdgeListParser extends Parser {
  readonly #layout: EdgeLayout;
  readonly #keys: Keys;
  readonly #keyChecker: KeyChecker;
  readonly #attributes?: AttributeReader;
  readonly #directionColumn?: DirectionColumn;
  /** Comments with the width of an edge. They are edges after all if one names a node. */
  readonly #deferredLines: { line: number; text: string; fields: Field[] }[] = [];
  #directed: boolean;
  #decimal?: Decimal;
  #linesRead = 0;
  #previousId = -Infinity;

  constructor(file: string, options: ReadGraphOptions, info: GraphFileInfo) {
    super(file, options, info);
    this.#layout = findLayout(file, options, info);
    const { names, columns, costColumns, hasAttributes, isDirected } = this.#layout;
    this.#keys = new Keys(file);
    this.#keyChecker = new KeyChecker(file, options, this.#layout);
    if (hasAttributes) this.#attributes = new AttributeReader(file, options.columns, info);
    if (options.directed === undefined && !costColumns)
      this.#directionColumn = DirectionColumn.find(file, names, columns);
    this.#directed = options.directed ?? isDirected;
    this.#decimal = options.decimal;
  }

  read(text: string): void {
    const { delimiter, start } = this.#layout;
    if (this.#linesRead++ < start) return;
    const parts = this.#attributes && splitDictionary(text);
    const fields = splitFields(parts ? parts[0] : text, delimiter);
    if (typeof fields[0] === 'number' || this.#isEdge(text, fields, parts?.[1]))
      this.#readEdge(text, fields, parts?.[1]);
  }

  finish(): Graph {
    this.#readDeferredLines();
    if (this.edgeCount === 0) throw this.createFileError('has no edges', 'ERR_EMPTY');
    this.#attributes?.finish();
    if (this.#directionColumn?.hasDirections)
      this.info.columns.direction = this.#directionColumn.name;
    if (!this.options.columns) this.#rejectTimestamps();
    return createGraph(this.#buildStructure(), this.#directed);
  }

  #readDeferredLines(): void {
    const endpoints = this.#layout.columns.slice(0, 2);
    const hasNode = (fields: Field[]): boolean =>
      endpoints.some((index) => this.#keys.hasText(fields[index]));
    if (!this.#deferredLines.some(({ fields }) => hasNode(fields))) return;
    for (const { line, text, fields } of this.#deferredLines) {
      this.line = line;
      this.#readEdge(text, fields);
    }
  }

  #rejectTimestamps(): void {
    const name = this.info.columns.length ?? '';
    if ((isLengthName(name) && !/^time$/i.test(name)) || !hasTimestamps(this.edges)) return;
    const advice = formatColumnsAdvice(this.#layout.names, this.#layout.columns, name);
    const message = [
      `column ${describeValue(name)} appears to hold timestamps, not lengths. `,
      advice,
    ];
    throw this.createFileError(message, 'ERR_AMBIGUOUS');
  }

  *#buildStructure(): Steps<Structure> {
    const asText = this.options.textKeys === true;
    const structure = yield* this.#keys.toStructure(this.edges, this.#directed, asText);
    yield* this.#keyChecker.check(structure.nodes);
    return structure;
  }

  #hasEdgeShape(fields: readonly Field[]): boolean {
    const { width, columns } = this.#layout;
    const hasWidth =
      fields.length === width ||
      (fields.length > width && fields.slice(width).every((field) => field === ''));
    return hasWidth && fields[columns[0]] !== '' && fields[columns[1]] !== '';
  }

  /** False for an empty row, a repeated header and a comment. A key may start with # or %. */
  #isEdge(text: string, fields: Field[], dictionary?: string): boolean {
    const { header, columns, hasNumericKeys } = this.#layout;
    if (header?.every((name, index) => name === String(fields[index]))) return false;
    if (!this.#hasEdgeShape(fields)) {
      // A spreadsheet quotes a comment that contains the delimiter.
      const isComment = startsAsComment(text) || startsAsComment(`${fields[0]}`);
      return !isComment && text !== '\x1a' && fields.some((field) => field !== '');
    }
    if (!startsAsComment(text)) return true;
    const hasBarePrefix = /^\s*([#%]+\s|```)/.test(text);
    if (hasBarePrefix && /^[#%]+$/.test(`${fields[0]}`)) return false;
    const lastField = fields[columns[columns.length - 1]];
    if (dictionary || isNumeric(lastField) || (isMissing(lastField) && !hasBarePrefix)) return true;
    if (hasEndpointNames(fields.map(String))) return false;
    if (columns.length === 2 && !hasNumericKeys && !hasBarePrefix) return true;
    this.#deferredLines.push({ line: this.line, text, fields });
    return false;
  }

  #readEdge(text: string, fields: readonly Field[], dictionary?: string): void {
    const { columns, costColumns, isBipartite } = this.#layout;
    if (!this.#hasEdgeShape(fields))
      throw this.createLineError(text, this.#describeExpectedRow(text, fields));
    this.#checkUnusedColumns(fields);
    const fromKey = fields[columns[0]];
    const toKey = fields[columns[1]];
    this.#keyChecker.addEdge(fromKey, toKey, this.line);
    if (costColumns) {
      this.#addArc(fromKey, toKey, fields, costColumns[0]);
      this.#addArc(toKey, fromKey, fields, costColumns[1]);
      return;
    }
    const from = this.#keys.encode(isBipartite ? `L${fromKey}` : fromKey);
    const to = this.#keys.encode(isBipartite ? `R${toKey}` : toKey);
    const length = this.#parseOptionalLength(
      dictionary
        ? this.#attributes?.readLength(dictionary, this.line)
        : columns.length > 2
          ? fields[columns[2]]
          : undefined,
    );
    const direction = this.#directionColumn?.readDirection(fields, this.line);
    if (direction) this.#addMixedEdge(from, to, length, direction);
    else this.addEdge(from, to, length);
  }

  #describeExpectedRow(text: string, fields: readonly Field[]): Message {
    const { width, delimiter, names, columns } = this.#layout;
    if (splitRecord(text, delimiter).quotes === 'open')
      return 'a closing quote, as a field of an edge list cannot span lines';
    if (fields.length === width)
      return `a node in each of the columns ${describeValue(names[columns[0]])} and ${describeValue(names[columns[1]])}`;
    const hint =
      this.edgeCount === 0 && !this.#layout.header
        ? [
            '. If it is a title, set ',
            referToOption('skip'),
            '; if the file is not an edge list, set ',
            referToOption('format'),
          ]
        : '';
    return [`an edge in ${width} fields`, hint];
  }

  /** The columns were selected from the sample; every row must agree with that selection. */
  #checkUnusedColumns(fields: readonly Field[]): void {
    const { names, columns, unknownColumns, hasIdColumn } = this.#layout;
    if (unknownColumns?.some((index) => isNumeric(fields[index])))
      throw createColumnsError(this.file, names, columns.slice(0, 2));
    if (!hasIdColumn) return;
    if (!(Number(fields[0]) > this.#previousId)) throw createColumnsError(this.file, names);
    this.#previousId = Number(fields[0]);
  }

  /** In pgRouting, an arc with a negative cost does not exist. */
  #addArc(from: Field, to: Field, fields: readonly Field[], costColumn: number): void {
    const { columns, costColumns } = this.#layout;
    const cost = fields[costColumn];
    if (toNumber(cost, this.#getDecimal(cost)) < 0) {
      this.info.warnings.add('Directions with a negative cost are closed, as in pgRouting.');
      return;
    }
    const length = this.#parseOptionalLength(cost);
    const isCostLength = columns[2] === costColumns?.[0];
    this.addEdge(
      this.#keys.encode(from),
      this.#keys.encode(to),
      isCostLength ? length : this.#parseOptionalLength(fields[columns[2]]),
    );
  }

  /** The graph is undirected until the first one-way edge. From then on, a two-way edge is two arcs. */
  #addMixedEdge(
    from: number,
    to: number,
    length: number | undefined,
    direction: EdgeDirection,
  ): void {
    if (direction !== 'both' && !this.#directed) {
      this.#directed = true;
      const earlier = this.edges;
      for (let edge = 0; edge < earlier.from.length; edge++)
        this.addEdge(earlier.to[edge], earlier.from[edge], earlier.length?.[edge]);
    }
    if (direction !== 'backward') this.addEdge(from, to, length);
    if (direction !== 'forward' && this.#directed) this.addEdge(to, from, length);
  }

  #parseOptionalLength(field?: Field): number | undefined {
    return field === undefined ? undefined : this.parseLength(field, this.#getDecimal(field));
  }

  /** The first length with a point or a comma fixes the decimal mark, however late it comes. */
  #getDecimal(field: Field): Decimal {
    if (!this.#decimal && typeof field === 'string' && /[.,]/.test(field))
      this.#decimal = this.#layout.detectDecimal(field);
    return this.#decimal ?? '.';
  }
}
