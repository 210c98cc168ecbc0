import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { TopLevelSpec } from 'vega-lite';
import { root } from '../../scripts/run.js';

/** Draws a Vega-Lite chart into an SVG file. A relative path starts at docs/benchmarks. */
export async function writeChart(path: string, chart: TopLevelSpec): Promise<void> {
  // Loaded late, or every contender's process would carry them.
  const [{ parse, View }, { compile }] = await Promise.all([import('vega'), import('vega-lite')]);
  const svg = await new View(parse(compile(chart).spec), { renderer: 'none' }).toSVG();
  writeFileSync(resolve(root, 'docs', 'benchmarks', path), `${svg}\n`);
}
