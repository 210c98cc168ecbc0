// The data of the archetype and coreset suites.
import { dataFile, readCsv } from './files.js';
import { gaussian, random } from './generate.js';
import type { Points } from './points.js';

export function archetypeTable(name: string): Points<Float64Array> {
  return readCsv(dataFile(`archetypes/${name}.csv.gz`));
}

/** Noise values are reused in a cycle of this prime length, which makes large inputs quick. */
const NOISE_VALUES = 1_000_003;
const PARTS_OF_A_MIXTURE = 4;

/** Random mixtures of a few of `k` standard normal corners, plus normal noise of deviation 0.1. */
export function mixtures(n: number, d: number, k: number, seed = 1): Points<Float32Array> {
  const corners = gaussian(k, d, seed).data;
  const noise = gaussian(NOISE_VALUES, 1, ~seed).data;
  const next = random(seed + 1);
  const data = new Float32Array(n * d).map((_, at) => 0.1 * noise[at % NOISE_VALUES]);
  for (let row = 0; row < n; row++) {
    const parts = Array.from({ length: PARTS_OF_A_MIXTURE }, () => -Math.log(1 - next()));
    const total = parts.reduce((sum, part) => sum + part);
    for (const part of parts) {
      const corner = Math.floor(next() * k);
      for (let j = 0; j < d; j++) data[row * d + j] += (part / total) * corners[corner * d + j];
    }
  }
  return { data, shape: [n, d] };
}
