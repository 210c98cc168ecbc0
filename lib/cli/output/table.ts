// Aligned tables for the terminal.
import { truncateEnd } from '../../display.js';
import { sanitizeText } from '../terminal.js';

export interface TableColumn {
  title: string;
  cells: string[];
  /** Text is aligned left, and numbers right. */
  isText?: boolean;
}

const COLUMN_GAP = '  ';
const MAX_CELL_LENGTH = 40;
const MAX_LAST_CELL_LENGTH = 200;
/** For an output that is no terminal. */
const DEFAULT_LINE_WIDTH = 120;

/** The table's lines. Columns that do not fit wrap to a new section, which repeats the first. */
export async function formatTable(columns: readonly TableColumn[]): Promise<string[]> {
  const texts = columns.map(({ title, cells }, index) => {
    const maxLength = index === columns.length - 1 ? MAX_LAST_CELL_LENGTH : MAX_CELL_LENGTH;
    return [title, ...cells].map((cell) => truncateEnd(sanitizeText(cell), maxLength));
  });
  const getWidth: (text: string) => number = texts.flat().every((cell) => /^[ -~…]*$/.test(cell))
    ? (text) => text.length
    : (await import('fast-string-width')).default;
  const [first, ...others] = texts.map((cells, index) => {
    const width = cells.reduce((max, cell) => Math.max(max, getWidth(cell)), 0);
    return cells.map((cell) => {
      const padding = ' '.repeat(width - getWidth(cell));
      return columns[index].isText ? cell + padding : padding + cell;
    });
  });

  const joinCells = (section: string[][], row: number): string =>
    section.map((cells) => cells[row]).join(COLUMN_GAP);
  const lineWidth = process.stdout.columns || DEFAULT_LINE_WIDTH;
  const sections = [[first]];
  for (const column of others) {
    const section = sections[sections.length - 1];
    const isFull = section.length > 1 && getWidth(joinCells([...section, column], 0)) > lineWidth;
    if (isFull) sections.push([first, column]);
    else section.push(column);
  }
  return sections
    .flatMap((section) => ['', ...first.map((_, row) => joinCells(section, row).trimEnd())])
    .slice(1);
}

/** The scores of each k in a range, with a mark on the chosen one. */
export function formatKTable(
  fits: readonly { k: number }[],
  chosenK: number,
  scores: TableColumn[],
) {
  return formatTable([
    { title: 'k', cells: fits.map(({ k }) => `${k}`) },
    ...scores,
    { title: '', cells: fits.map(({ k }) => (k === chosenK ? 'chosen' : '')), isText: true },
  ]);
}
