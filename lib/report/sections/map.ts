// A map of rows that are [longitude, latitude].

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getPackageRoot } from '../../native/loader.js';
import type { Figures } from '../charts/figures.js';
import { html, Markup } from '../html/markup.js';
import { renderChart } from './section.js';

/** A map needs no matrix of distances, so it can show more rows than a projection. */
export const MAX_MAP_DOTS = 5000;
/** With names so long that it exceeds this, a map shows only the usual sample. */
export const MAX_MAP_BYTES = 1_800_000;

/** The build copies the coastlines and borders to dist/report/world.json. */
export async function renderMap(title: string, figure: Figures['map']): Promise<Markup> {
  const world = await readFile(join(getPackageRoot(), 'dist/report/world.json'), 'utf8');
  return html`<script id="world" type="application/json">${new Markup(world)}</script>${renderChart('map', title, figure)}`;
}
