// Fits the rows of the finder into the bytes that a page has left.

import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { mapYielding } from '../../async/map.js';
import { forEachRangeYielding } from '../../async/yield.js';
import { pluralize, truncateEnd } from '../../display.js';
import type { FinderColumn } from '../charts/figures.js';
import { html, Markup, serializeScriptJson } from '../html/markup.js';

/** From the most detail to the least. */
const DETAIL_LEVELS = [
  { hasValues: true, labelCount: Infinity, labelLength: Infinity },
  { hasValues: false, labelCount: Infinity, labelLength: Infinity },
  { hasValues: false, labelCount: 3, labelLength: 80 },
  { hasValues: false, labelCount: 2, labelLength: 40 },
  { hasValues: false, labelCount: 1, labelLength: 24 },
];
/** More JSON than this would be slow to compress and to open. */
const MAX_JSON_LENGTH = 16e6;
/** Higher levels take twice the time to save a tenth. */
const GZIP_LEVEL = 3;
/** Serializing one cell, in simple operations. */
const CELL_COST = 32;

export interface FinderContent {
  /** The number of rows that were not dropped. Dropped rows follow them. */
  keptCount: number;
  indexColumn: FinderColumn;
  labelColumns: (FinderColumn & { values: string[] })[];
  resultColumns: FinderColumn[];
  valueColumns: FinderColumn[];
}

export interface EncodedFinder {
  script: Markup;
  /** What was left out. */
  note: string | false;
}

/** The most detail that fits `maxBytes`. If none does: the least if `isRequired`, or undefined. */
export async function encodeFinder(
  content: FinderContent,
  maxBytes: number,
  isRequired: boolean,
  signal?: AbortSignal,
): Promise<EncodedFinder | undefined> {
  const { keptCount, indexColumn, labelColumns, resultColumns, valueColumns } = content;
  let previousLength = Infinity;
  for (const level of DETAIL_LEVELS) {
    const { hasValues, labelCount, labelLength } = level;
    const isLastResort = isRequired && level === DETAIL_LEVELS.at(-1);
    const labels: FinderColumn[] = [];
    for (const column of labelColumns.slice(0, labelCount)) {
      const values = await mapYielding(
        column.values as string[],
        (text) => truncateEnd(text, labelLength),
        signal,
      );
      labels.push({ ...column, values });
    }
    // The result follows the first label, so that a phone shows it without scrolling.
    const columns = [indexColumn, ...labels.toSpliced(1, 0, ...resultColumns)];
    if (hasValues) columns.push(...valueColumns);
    const json = await serializeColumns(keptCount, columns, signal);
    if (!json || (json.length === previousLength && !isLastResort)) continue;
    previousLength = json.length;
    const script = await createScript(json, isLastResort ? Infinity : maxBytes);
    if (!script) continue;
    const note =
      labelLength < Infinity &&
      labels.length > 0 &&
      `To keep the page small, it has ${pluralize(labels.length, 'label column')}, cut at ${labelLength} characters.`;
    return { script, note };
  }
  return undefined;
}

/** The JSON of a `Finder`, built in time slices. Undefined if it exceeds `MAX_JSON_LENGTH`. */
async function serializeColumns(keptCount: number, columns: FinderColumn[], signal?: AbortSignal) {
  const texts: string[] = [];
  let length = 0;
  for (const { values, ...fields } of columns) {
    const slices: string[] = [];
    const serializeRange = (begin: number, end: number): void => {
      if (length > MAX_JSON_LENGTH) return;
      const { text } = serializeScriptJson(values.slice(begin, end));
      length += text.length;
      slices.push(text.slice(1, -1));
    };
    await forEachRangeYielding(values.length, CELL_COST, serializeRange, signal);
    if (length > MAX_JSON_LENGTH) return undefined;
    texts.push(`${serializeScriptJson(fields).text.slice(0, -1)},"values":[${slices.join(',')}]}`);
  }
  return `{"keptCount":${keptCount},"columns":[${texts.join(',')}]}`;
}

/** Plain JSON where it fits, so that tools such as grep still find a name in the file. */
async function createScript(json: string, maxBytes: number): Promise<Markup | undefined> {
  const bytes = Buffer.from(json);
  if (bytes.length <= maxBytes)
    return html`<script type="application/json">${new Markup(json)}</script>`;
  const base64 = (await promisify(gzip)(bytes, { level: GZIP_LEVEL })).toString('base64');
  if (base64.length > maxBytes) return undefined;
  return html`<script type="application/gzip">${new Markup(base64)}</script>`;
}
