// Infinity in a table of costs or distances, where it marks a pair that cannot be used.

const INFINITY_TEXT = /^\+?(inf|infinity|∞)$/i;
/** Stands in for infinity while the layout is inferred, so that it counts as a number. */
const PLACEHOLDER = '1e300';

export function isUnreachable(cell: unknown): boolean {
  return cell === Infinity || (typeof cell === 'string' && INFINITY_TEXT.test(cell.trim()));
}

export function maskUnreachable<Cell>(cells: ArrayLike<Cell>): (Cell | string)[] {
  return Array.from(cells, (cell) => (isUnreachable(cell) ? PLACEHOLDER : cell));
}
