/** More columns than this may not fit a sheet of paper. */
const MAX_PRINTED_COLUMNS = 9;

/** Names the cells of a wide table, which the style sheet prints as wrapped paragraphs. */
export function preparePrinting(table: HTMLTableElement): void {
  const [head, ...lines] = table.rows;
  if (head.cells.length <= MAX_PRINTED_COLUMNS) return;
  table.classList.add('wide');
  for (const cell of lines.flatMap((line) => [...line.cells]))
    cell.dataset.heading = head.cells[cell.cellIndex].textContent;
}
