// Column names, and the resolution of column keys.
import { ExemplarsError } from '../../errors.js';
import type { ColumnKey } from '../../schema/common.js';
import { suggestChoice } from '../../schema/suggest.js';

/** Names unnamed columns by their position from 1, and disambiguates duplicates as "x", "x (2)". */
export function createUniqueNames(titles: readonly (string | undefined)[]): string[] {
  const useCounts = new Map<string, number>();
  return titles.map((title, position) => {
    const base = title || (title === undefined ? `${position + 1}` : `column ${position + 1}`);
    let name = base;
    while (useCounts.has(name)) {
      const count = (useCounts.get(base) ?? 0) + 1;
      useCounts.set(base, count);
      name = `${base} (${count})`;
    }
    useCounts.set(name, 1);
    return name;
  });
}

const foldCase = (name: string): string => name.trim().normalize().toLowerCase();

/**
 * The positions that `keys` mean. A string is a name, or failing that a name in another letter
 * case, a position from 1, or a range of positions such as "2-5".
 */
export function findColumns(
  file: string,
  names: readonly string[],
  keys: readonly ColumnKey[],
): number[] {
  if (keys.length === 0) return [];
  const exact = new Map(names.map((name, position) => [name, position]));
  const folded = new Map<string, number | undefined>();
  for (const [position, name] of names.map(foldCase).entries()) {
    folded.set(name, folded.has(name) ? undefined : position);
  }
  return keys.flatMap((key) => {
    const named =
      typeof key === 'string' ? (exact.get(key) ?? folded.get(foldCase(key))) : undefined;
    if (named !== undefined) return [named];
    const [first, last] = typeof key === 'number' ? [key, key] : parseRange(key);
    if (first >= 0 && first <= last && last < names.length) {
      return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
    }
    const hint = Number.isNaN(first)
      ? suggestChoice(`${key}`, names)
      : `it has ${names.length} columns`;
    throw new ExemplarsError('ERR_UNKNOWN_COLUMN', `${file} has no column "${key}"; ${hint}`);
  });
}

export function isPosition(key: string): boolean {
  return !Number.isNaN(parseRange(key)[0]);
}

function parseRange(key: string): [number, number] {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(key) ?? [];
  return [Number(first) - 1, Number(last) - 1];
}
