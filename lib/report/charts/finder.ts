// The search box and the table of all rows, one page at a time.

import { formatInteger } from '../../display.js';
import { createElement } from './dom.js';
import type { Finder, FinderColumn } from './figures.js';
import { preparePrinting } from './print.js';
import { DROPPED, formatCell, type Query, RowIndex } from './row-index.js';

const PAGE_ROWS = 15;
/** A longer menu is of less use than the search box. */
const MAX_MENU_GROUPS = 200;

export async function createFinder(container: HTMLElement): Promise<void> {
  const finder = await parseFinder(container.firstElementChild as HTMLScriptElement);
  const index = new RowIndex(finder);
  const query: Query = { text: '' };
  let [matches, firstMatch]: [number[], number] = [[], 0];

  const body = createElement('tbody', {});
  const status = createElement('p', { role: 'status' });
  const showPage = (first: number): void => {
    if (first < 0 || (first > 0 && first >= matches.length)) return;
    firstMatch = first;
    const end = Math.min(first + PAGE_ROWS, matches.length);
    body.replaceChildren(...matches.slice(first, end).map((row) => createLine(finder, row)));
    preparePrinting(table);
    status.textContent = describePage(first, end, matches.length, index.rowCount);
    // Unlike `disabled`, this keeps the keyboard's focus on the button.
    previous.ariaDisabled = `${first === 0}`;
    next.ariaDisabled = `${end === matches.length}`;
  };
  const updateQuery = (change: Partial<Query>): void => {
    matches = index.search(Object.assign(query, change));
    showPage(0);
  };
  const createPager = (text: string, step: number) =>
    createElement('button', { onclick: () => showPage(firstMatch + step) }, text);
  const [previous, next] = [createPager('Previous', -PAGE_ROWS), createPager('Next', PAGE_ROWS)];

  const headings = finder.columns.map((column) => {
    const onclick = (): void => {
      const isDescending = query.sort?.column === column && !query.sort.isDescending;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = isDescending ? 'descending' : 'ascending';
      updateQuery({ sort: { column, isDescending } });
    };
    const button = createElement('button', { onclick, title: column.heading }, column.heading);
    const heading = createElement('th', { scope: 'col', className: getClass(column) }, button);
    return heading;
  });
  const head = createElement('thead', {}, createElement('tr', {}, ...headings));
  const table = createElement('table', {}, head, body);
  const input = createElement('input', {
    type: 'search',
    placeholder: 'Name or row number',
    ariaLabel: 'Search the rows',
    oninput: () => updateQuery({ text: input.value }),
  });
  const menus = createGroupMenus(index.groupColumn, (group) => updateQuery({ group }));
  updateQuery({});
  container.append(
    createElement('div', { className: 'controls' }, input, ...menus),
    createElement('div', { className: 'scroll', tabIndex: 0 }, table),
    createElement('div', { className: 'controls' }, status, previous, next),
  );
}

async function parseFinder({ type, textContent }: HTMLScriptElement): Promise<Finder> {
  if (type === 'application/json') return JSON.parse(textContent);
  const binary = atob(textContent);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(stream).json();
}

/** One menu if there are a few groups, and otherwise none. */
function createGroupMenus(column: FinderColumn | undefined, onSelect: (group?: number) => void) {
  if (!column?.groups || column.groups.length > MAX_MENU_GROUPS) return [];
  const names = [`Any ${column.heading}`, ...column.groups.map(([name]) => name)];
  const onchange = (): void => onSelect(menu.selectedIndex ? menu.selectedIndex - 1 : undefined);
  const options = names.map((name) => new Option(name));
  const menu = createElement('select', { ariaLabel: column.heading, onchange }, ...options);
  return [menu];
}

function createLine({ columns, keptCount }: Finder, row: number): HTMLElement {
  const createCell = (column: FinderColumn): HTMLElement => {
    const [text, className] = [formatCell(column, row), getClass(column)];
    if (!className) return createElement('td', {}, text);
    const content = createElement('bdi', {}, text);
    if (column.groups && row < keptCount) {
      const chip = createElement('i', { className: 'chip' });
      chip.style.setProperty('--color', column.groups[column.values[row] as number][1]);
      content.prepend(chip);
    }
    return createElement('td', { className }, content);
  };
  const cells = columns.map(createCell);
  if (row >= keptCount) {
    const firstResult = columns.findIndex(({ kind }) => kind !== 'index' && kind !== 'text');
    cells[firstResult] = createElement('td', { className: DROPPED }, DROPPED);
  }
  return createElement('tr', {}, ...cells);
}

function getClass({ kind }: FinderColumn): string {
  return kind === 'text' || kind === 'group' || kind === 'mixture' ? 'text' : '';
}

function describePage(first: number, end: number, matchCount: number, rowCount: number): string {
  if (matchCount === 0) return `No match among the ${formatInteger(rowCount)} rows of this table`;
  const noun = matchCount === rowCount ? 'rows' : 'matches';
  if (matchCount === 1) return rowCount === 1 ? '1 row' : '1 match';
  return `${formatInteger(first + 1)} to ${formatInteger(end)} of ${formatInteger(matchCount)} ${noun}`;
}
