// The colours of clusters and archetypes.

import { forEachIndexYielding } from '../../async/yield.js';
import { TopK } from '../analysis/top-k.js';

/** After Observable's ten colours, with the pale ones darkened so that small dots show. */
const BASE_COLORS = [
  0x4269d0, 0xe0a010, 0xff725c, 0x3ca951, 0xa463f2, 0x4db5a0, 0xff8ab7, 0x9c6b4e, 0x7fa9ee,
  0x8a9a2b,
];
export const BASE_COLOR_COUNT = BASE_COLORS.length;
/** For a row that belongs to no cluster or archetype. */
export const UNASSIGNED_COLOR = '#8b92a3';
const PALETTE_SIZE = 160;
const CHANNEL_LEVELS = [20, 50, 80, 110, 140, 170, 200, 230];
/** Darker colours look like text, and lighter ones like the background. */
const [MIN_LUMA, MAX_LUMA] = [50, 185];
/** The greatest difference between two channels lies in this range: neither grey nor neon. */
const [MIN_CHROMA, MAX_CHROMA] = [50, 160];
/** In a plane, a cluster borders six others on average. */
const NEIGHBOUR_COUNT = 8;

type Rgb = [red: number, green: number, blue: number];

let palette: Rgb[] | undefined;

/** The first `PALETTE_SIZE` indices have distinct colours. */
export function getColor(index: number): string {
  if (index < BASE_COLOR_COUNT) return `#${BASE_COLORS[index].toString(16)}`;
  return `#${Buffer.from(getPalette()[index % PALETTE_SIZE]).toString('hex')}`;
}

/**
 * Colours `count` clusters, so that each differs most from its nearest neighbours. No two of the
 * first `uniqueCount` share a colour.
 */
export async function assignColors(
  count: number,
  uniqueCount: number,
  getDistance: (a: number, b: number) => number,
  signal?: AbortSignal,
): Promise<string[]> {
  // Spare colours leave the last clusters a choice.
  const colors = getPalette().slice(0, Math.ceil(1.5 * uniqueCount));
  const choices: number[] = [];
  const chooseColor = (cluster: number): void => {
    const nearest = new TopK(NEIGHBOUR_COUNT);
    for (let other = 0; other < cluster; other++)
      nearest.offer(other, -getDistance(cluster, other));
    const neighbours = nearest.getRanked().map(({ item }) => colors[choices[item]]);
    const contrasts = colors.map((color, index) =>
      cluster < uniqueCount && choices.includes(index) ? -1 : getContrast(color, neighbours),
    );
    choices.push(contrasts.indexOf(Math.max(...contrasts)));
  };
  await forEachIndexYielding(count, chooseColor, signal);
  return choices.map(getColor);
}

/** The base colours, extended by farthest-point sampling of a grid in RGB. */
function getPalette(): Rgb[] {
  if (palette) return palette;
  const colors = BASE_COLORS.map((code): Rgb => [code >> 16, (code >> 8) & 255, code & 255]);
  const grid = CHANNEL_LEVELS.flatMap((red) =>
    CHANNEL_LEVELS.flatMap((green) => CHANNEL_LEVELS.map((blue): Rgb => [red, green, blue])),
  ).filter(isLegible);
  let contrasts = grid.map((color) => getContrast(color, colors));
  while (colors.length < PALETTE_SIZE) {
    const next = grid[contrasts.indexOf(Math.max(...contrasts))];
    colors.push(next);
    contrasts = contrasts.map((value, index) => Math.min(value, getDifference(grid[index], next)));
  }
  palette = colors;
  return colors;
}

function isLegible(color: Rgb): boolean {
  const luma = 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2];
  const chroma = Math.max(...color) - Math.min(...color);
  return luma >= MIN_LUMA && luma <= MAX_LUMA && chroma >= MIN_CHROMA && chroma <= MAX_CHROMA;
}

function getContrast(color: Rgb, others: readonly Rgb[]): number {
  return others.reduce((min, other) => Math.min(min, getDifference(color, other)), Infinity);
}

/** A squared distance, with the usual perceptual weights of the channels. */
function getDifference(a: Rgb, b: Rgb): number {
  return 3 * (a[0] - b[0]) ** 2 + 4 * (a[1] - b[1]) ** 2 + 2 * (a[2] - b[2]) ** 2;
}
