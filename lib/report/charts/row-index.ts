// Searches and sorts the rows of the finder.

import { formatNumber, formatPercent } from '../../display.js';
import type { Finder, FinderColumn } from './figures.js';

export const DROPPED = 'dropped';
/** Separates the cells in a row's search text. No query holds it. */
const SEPARATOR = '\n';

export interface Query {
  text: string;
  /** A position in the group column's `groups`. */
  group?: number;
  sort?: { column: FinderColumn; isDescending: boolean };
}

export class RowIndex {
  readonly rowCount: number;
  readonly groupColumn?: FinderColumn;
  readonly #indices: number[];
  readonly #searchTexts: string[];
  /** By row number. */
  readonly #defaultOrder: number[];
  #sorted?: { sort: Query['sort']; order: number[] };

  constructor({ columns, keptCount }: Finder) {
    const indices = columns[0].values as number[];
    const searched = columns.filter(({ kind }) => kind === 'text' || kind === 'group');
    this.rowCount = indices.length;
    this.groupColumn = columns.find(({ kind }) => kind === 'group');
    this.#indices = indices;
    this.#defaultOrder = [...indices.keys()].sort((a, b) => indices[a] - indices[b]);
    this.#searchTexts = indices.map((_, row) => {
      const cells = searched.map((column) => formatCell(column, row));
      if (row >= keptCount) cells.push(DROPPED);
      return foldText(`${SEPARATOR}${cells.join(SEPARATOR)}${SEPARATOR}`);
    });
  }

  /** The rows that hold every word. Unless sorted, a row's own number and whole cells come first. */
  search({ text, group, sort }: Query): number[] {
    const words = foldText(text).split(/\s+/).filter(Boolean);
    const phrase = words.join(' ');
    const rowNumber = Number(/^(?:row )?(\d+)$/.exec(phrase)?.[1]);
    const wholeCell = `${SEPARATOR}${phrase}${SEPARATOR}`;
    const isRanked = !sort && words.length > 0;
    const [numbered, exact, others]: number[][] = [[], [], []];
    for (const row of this.#getOrder(sort)) {
      if (group !== undefined && this.groupColumn?.values[row] !== group) continue;
      const searchText = this.#searchTexts[row];
      if (this.#indices[row] === rowNumber) (isRanked ? numbered : others).push(row);
      else if (words.every((word) => searchText.includes(word)))
        (isRanked && searchText.includes(wholeCell) ? exact : others).push(row);
    }
    return numbered.concat(exact, others);
  }

  #getOrder(sort: Query['sort']): number[] {
    if (!sort) return this.#defaultOrder;
    if (this.#sorted?.sort !== sort) this.#sorted = { sort, order: this.#sortRows(sort) };
    return this.#sorted.order;
  }

  /** Rows without a value come last in both directions. */
  #sortRows({ column, isDescending }: NonNullable<Query['sort']>): number[] {
    const keys = getSortKeys(column);
    const sign = isDescending ? -1 : 1;
    const hasKey = (row: number): boolean => typeof keys[row] === 'number';
    const sorted = this.#defaultOrder.filter(hasKey).sort((a, b) => sign * (keys[a] - keys[b]));
    return sorted.concat(this.#defaultOrder.filter((row) => !hasKey(row)));
  }
}

export function formatCell({ kind, values, groups = [] }: FinderColumn, row: number): string {
  const value = values[row] ?? '';
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) {
    const formatPart = (part: number, index: number): string[] =>
      index % 2 ? [`${formatPercent(part / 1000)} A${value[index - 1]}`] : [];
    return value.flatMap(formatPart).join(', ');
  }
  if (kind === 'group') return groups[value][0];
  if (kind === 'permille') return formatPercent(value / 1000);
  if (kind === 'score') return value.toFixed(3);
  return kind === 'distance' ? formatNumber(value) : `${value}`;
}

/** A number for each row. A mixture sorts by its largest part. */
function getSortKeys(column: FinderColumn): number[] {
  const { kind, values } = column;
  if (kind === 'mixture') return (values as number[][]).map((pairs) => pairs[1]);
  if (kind !== 'text' && kind !== 'group') return values as number[];
  const texts = values.map((_, row) => formatCell(column, row));
  const distinct = [...new Set(texts)].filter(Boolean);
  distinct.sort(new Intl.Collator('en', { numeric: true }).compare);
  const ranks = new Map(distinct.map((text, rank) => [text, rank]));
  return texts.map((text) => ranks.get(text) as number);
}

/** Removes case, accents and isolates, so that "sao" finds "São". */
function foldText(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|[\u2066-\u2069]/g, '')
    .toLowerCase();
}
