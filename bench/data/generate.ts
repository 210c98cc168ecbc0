// Seeded synthetic points, as float64.
import type { Points } from './points.js';

/** Uniform numbers in [0, 1), 53 bits each, from a Weyl sequence through an integer hash. */
export function random(seed: number): () => number {
  let state = Math.imul(seed, 0x85ebca6b);
  const word = (): number => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  };
  return () => (word() * 2 ** 21 + (word() >>> 11)) / 2 ** 53;
}

/** Uniform in the unit cube. */
export function uniform(n: number, d: number, seed = 1): Points<Float64Array> {
  return fill(n, d, random(seed));
}

/** Standard normal. */
export function gaussian(n: number, d: number, seed = 1): Points<Float64Array> {
  const next = random(seed);
  return fill(n, d, () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()));
}

/** Standard normal clusters around `k` centres that are uniform in [-10, 10] on every axis. */
export function blobs(n: number, d: number, k: number, seed = 1): Points<Float64Array> {
  const points = gaussian(n, d, seed);
  const next = random(~seed);
  const centres = fill(k, d, () => 20 * next() - 10).data;
  for (let row = 0; row < n; row++) {
    const centre = Math.floor(next() * k);
    for (let j = 0; j < d; j++) points.data[row * d + j] += centres[centre * d + j];
  }
  return points;
}

function fill(n: number, d: number, next: () => number): Points<Float64Array> {
  const data = new Float64Array(n * d);
  for (let i = 0; i < data.length; i++) data[i] = next();
  return { data, shape: [n, d] };
}
