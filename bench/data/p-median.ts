// Uncapacitated p-median problems: OR-Library's (Beasley, 1990), and those on TSPLIB's points.
import { dataFile, readBytes, readCsv } from './files.js';
import type { Points } from './points.js';

export interface PMedianProblem {
  edges: [from: number, to: number, length: number][];
  k: number;
  optimum: number;
}

/** Problem 1 to 40. Where these files list an edge twice, the last length counts. */
export function pMedianProblem(number: number): PMedianProblem {
  const [[, , k], ...lines] = readWords(`pmed${number}.txt`).map((words) => words.map(Number));
  const edges = new Map<string, PMedianProblem['edges'][number]>();
  for (const [from, to, length] of lines) {
    edges.set(`${Math.min(from, to)} ${Math.max(from, to)}`, [from, to, length]);
  }
  const optimum = Number(readWords('pmedopt.txt')[number][1]);
  return { edges: [...edges.values()], k, optimum };
}

function readWords(name: string): string[][] {
  const text = readBytes(dataFile(`medoid/pmed/${name}`)).toString();
  return text
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
}

export interface TsplibCase {
  instance: string;
  k: number;
  /** The lowest known loss. */
  loss: number;
  lpBound: number;
}

/** The published results of Duran-Mateluna, Ales and Elloumi (2023). */
export function readTsplibCases(): TsplibCase[] {
  return JSON.parse(readBytes(dataFile('location/answers.json')).toString());
}

/** The Euclidean distances of a TSPLIB instance, rounded down as in the published results. */
export function readTsplibMatrix(instance: string): Points<Float64Array> {
  const { data: xy, shape } = readCsv(dataFile(`location/${instance}.csv.gz`));
  const [size] = shape;
  const data = new Float64Array(size * size);
  for (let from = 0; from < size; from++) {
    for (let to = 0; to < size; to++) {
      const [dx, dy] = [xy[2 * from] - xy[2 * to], xy[2 * from + 1] - xy[2 * to + 1]];
      data[from * size + to] = Math.floor(Math.sqrt(dx * dx + dy * dy));
    }
  }
  return { data, shape: [size, size] };
}
