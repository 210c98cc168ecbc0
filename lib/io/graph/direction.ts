// Columns that give each edge its own direction: `oneway` (OSMnx, OpenStreetMap), `Type` (Gephi),
// and `cost` with `reverse_cost` (pgRouting).

import { describeValue } from '../../errors.js';
import { findMatchingColumns, normalizeName, ONEWAY, type Row } from './columns.js';
import { createFileError } from './errors.js';
import type { Field } from './fields.js';

export type EdgeDirection = 'forward' | 'backward' | 'both';

const createDirectionMap = (values: Record<EdgeDirection, string[]>): Map<string, EdgeDirection> =>
  new Map(
    (['forward', 'backward', 'both'] as const).flatMap((direction) =>
      values[direction].map((value) => [value, direction] as const),
    ),
  );

const TYPE_VALUES = createDirectionMap({
  forward: ['directed'],
  backward: [],
  both: ['undirected'],
});
const ONEWAY_VALUES = createDirectionMap({
  forward: ['true', 'yes', 'y', 't', '1', '1.0', 'ft'],
  backward: ['-1', '-1.0', 'reverse', 'tf'],
  both: ['false', 'no', 'n', 'f', '0', '0.0', 'b', ''],
});

/** The indices of a pgRouting cost and its reverse: those of `lengthName`, or else of `cost`. */
export function findCostColumns(names: Row, lengthName?: string): number[] | undefined {
  const normalized = names.map(normalizeName);
  return [normalizeName(lengthName ?? 'cost'), 'cost']
    .map((name) => [normalized.indexOf(name), normalized.indexOf(`reverse${name}`)])
    .find((indices) => !indices.includes(-1));
}

export class DirectionColumn {
  readonly #values: ReadonlyMap<string, EdgeDirection>;
  /** False while a `Type` column may hold something else, such as the class of a road. */
  hasDirections: boolean;
  #firstUnknownValue?: string;

  /** `excluded` lists the columns that have another role. */
  static find(file: string, names: Row, excluded: readonly number[]): DirectionColumn | undefined {
    const index = [ONEWAY, /^type$/]
      .flatMap((pattern) => findMatchingColumns(names, pattern))
      .find((column) => !excluded.includes(column));
    return index === undefined ? undefined : new DirectionColumn(file, names[index], index);
  }

  private constructor(
    private readonly file: string,
    readonly name: string,
    readonly index: number,
  ) {
    this.hasDirections = normalizeName(name) !== 'type';
    this.#values = this.hasDirections ? ONEWAY_VALUES : TYPE_VALUES;
  }

  readDirection(fields: readonly Field[], line: number): EdgeDirection | undefined {
    const value = String(fields[this.index]);
    // "T" is true in R, but backward in Geofabrik's extracts, where "F" is forward.
    const direction = /^[TF]$/.test(value) ? undefined : this.#values.get(value.toLowerCase());
    if (direction) this.hasDirections = true;
    else
      this.#firstUnknownValue ??= `line ${line}: ${describeValue(this.name)} is ${describeValue(value)}`;
    if (!this.hasDirections || !this.#firstUnknownValue) return direction;
    const expected = this.#values === TYPE_VALUES ? 'Directed or Undirected' : 'true, false or -1';
    throw createFileError(
      this.file,
      [
        `${this.#firstUnknownValue}; expected ${expected}. Correct the value, or `,
        'give all edges one type with ',
        { option: 'directed', value: true },
        ' or ',
        { option: 'undirected', apiText: 'directed: false' },
      ],
      'ERR_AMBIGUOUS',
    );
  }
}
