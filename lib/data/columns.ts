import { createInvalidValueError, createOptionError, ExemplarsError } from '../errors.js';
import { isSpherical } from '../native/metrics.js';
import type { ColumnKey, PointOptions } from '../schema/common.js';
import { suggestChoice } from '../schema/suggest.js';
import { findCoordinates } from './coordinates.js';
import type { SCRATCH, Scratch } from './scratch.js';

export type Columns = readonly ColumnKey[];
type Names = readonly string[];

/** The options that determine how points are packed. */
export interface PackOptions
  extends Pick<PointOptions, 'columns' | 'dtype' | 'weights' | 'signal'> {
  metric?: string;
  [SCRATCH]?: Scratch;
}

/** The name of a column that was selected by index, by which a model selects it again. */
const POSITION_NAME = /^#(\d+)$/;

interface Selection {
  /** The index in a row of each selected column; undefined when all are chosen, in order. */
  positions?: number[];
  names?: Names;
}

/**
 * Resolves the option `columns` against rows of `width` values. Names select from named columns, and
 * label unnamed ones. Under `haversine`, the longitude comes first.
 */
export function selectColumns(
  { columns, metric }: { columns?: Columns; metric?: string },
  width: number,
  sourceNames?: Names,
): Selection {
  const selection = resolveColumns(columns, width, sourceNames);
  const { positions, names } = selection;
  if (!names || !isSpherical(metric) || (columns && names.length !== 2)) return selection;
  const indices = findCoordinates(names);
  if (!indices || (names.length === 2 && indices[0] === 0)) return selection;
  return {
    positions: indices.map((index) => positions?.[index] ?? index),
    names: indices.map((index) => names[index]),
  };
}

function resolveColumns(columns: Columns | undefined, width: number, names?: Names): Selection {
  if (columns === undefined) return { names };
  assertDistinctColumns(columns);
  if (!names && columns.every((column) => typeof column === 'string')) {
    const indices = columns.map((name) => Number(POSITION_NAME.exec(name)?.[1]));
    if (indices.every((position) => position < width)) return resolveColumns(indices, width);
    if (columns.length === width) return { names: [...columns] };
    const message = `points has ${width} unnamed columns; expected ${columns.length} (${columns.slice(0, 30).join(', ')})`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
  const indexByName = new Map(names?.map((name, position) => [name, position]));
  const positions = columns.map((column) => {
    const position = typeof column === 'string' ? indexByName.get(column) : column;
    if (position !== undefined && position >= 0 && position < width) return position;
    if (typeof column === 'string' && names) {
      const message = `points has no column "${column}"; ${suggestChoice(column, names)}`;
      throw new ExemplarsError('ERR_UNKNOWN_COLUMN', message);
    }
    const expected = `a position from 0 to ${width - 1}`;
    throw createInvalidValueError('ERR_UNKNOWN_COLUMN', 'a column', column, expected);
  });
  const isIdentity =
    positions.length === width && positions.every((position, index) => position === index);
  if (isIdentity) return { names };
  return { positions, names: positions.map((position) => names?.[position] ?? `#${position}`) };
}

export function assertDistinctColumns(columns: Columns): void {
  const seen = new Set<string | number>();
  for (const column of columns) {
    if (seen.has(column)) throw createOptionError('columns', `lists "${column}" twice`);
    seen.add(column);
  }
}

/** The item names of the latest field, which a server uses in every request. */
let cachedItemNames: { field?: string; names: string[] } = { names: [] };

/** A model names each number of a vector field, as "v[0]" and "v[1]". */
export function listItemNames(field: string, length: number): string[] {
  if (cachedItemNames.field !== field || cachedItemNames.names.length !== length) {
    cachedItemNames = { field, names: Array.from({ length }, (_, item) => `${field}[${item}]`) };
  }
  return cachedItemNames.names.slice();
}
