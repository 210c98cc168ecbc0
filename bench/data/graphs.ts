// Graphs for benchmarks: connected, over nodes 0 to n − 1, with no loops or parallel edges, so that
// every contender is given the same clean input.
import { dataFile, readBytes } from './files.js';
import { random } from './generate.js';

export interface Edges {
  nodes: number;
  directed: boolean;
  tails: Int32Array;
  heads: Int32Array;
  lengths?: Float64Array;
}

type Row = readonly number[];

/** The largest strongly connected component of rows `[from, to, length?]`, simplified. */
export async function fromRows(rows: readonly Row[], directed = false): Promise<Edges> {
  const { Graph } = await import('exemplars');
  const component = Graph.fromEdges(rows, { directed }).largestComponent();
  const nodes = component.nodeCount;
  const shortest = new Map<number, number>();
  for (const [from, to, length = 1] of rows) {
    const [a, b] = [component.indexOf(from), component.indexOf(to)];
    if (a < 0 || b < 0 || a === b) continue;
    const pair = directed || a < b ? a * nodes + b : b * nodes + a;
    shortest.set(pair, Math.min(length, shortest.get(pair) ?? length));
  }
  return {
    nodes,
    directed,
    tails: Int32Array.from(shortest.keys(), (pair) => pair / nodes),
    heads: Int32Array.from(shortest.keys(), (pair) => pair % nodes),
    lengths: rows[0].length > 2 ? Float64Array.from(shortest.values()) : undefined,
  };
}

/** A file whose lines hold "from to [length]" from the field `first` on. */
export function readEdges(name: string, directed: boolean, first = 0): Promise<Edges> {
  const lines = readBytes(dataFile(`medoid/graphs/${name}.gz`))
    .toString()
    .trim()
    .split('\n');
  const rows = lines
    .filter((line) => !/^[#cp]/.test(line))
    .map((line) => line.trim().split(/\s+/).slice(first).map(Number));
  return fromRows(rows, directed);
}

/**
 * Newling and Fleuret's sensor nets: points uniform in the unit square, joined when closer than
 * φ/√n, where φ is 1.25, or 1.45 if each edge takes one random direction.
 */
export function sensorNet(n: number, directed: boolean, seed = 1): Promise<Edges> {
  const next = random(seed);
  const reach = (directed ? 1.45 : 1.25) / Math.sqrt(n);
  const side = Math.ceil(1 / reach) + 2;
  const squares = Array.from({ length: side * side }, (): Row[] => []);
  const rows: Row[] = [];
  for (let node = 0; node < n; node++) {
    const [x, y] = [next(), next()];
    const square = (Math.floor(y / reach) + 1) * side + Math.floor(x / reach) + 1;
    for (const step of [-side, 0, side]) {
      for (const [other, otherX, otherY] of squares
        .slice(square + step - 1, square + step + 2)
        .flat()) {
        if (Math.hypot(x - otherX, y - otherY) < reach)
          rows.push(next() < 0.5 ? [node, other] : [other, node]);
      }
    }
    squares[square].push([node, x, y]);
  }
  return fromRows(rows, directed);
}

/** Barabási and Albert's model: each new node joins `links` others, chosen by their degree. */
export function preferentialAttachment(n: number, links: number, seed = 1): Row[] {
  const next = random(seed);
  const rows: Row[] = [[0, 1]];
  for (let node = 2; node < n; node++) {
    const earlier = rows.length;
    for (let link = 0; link < links; link++)
      rows.push([node, rows[Math.floor(next() * earlier)][Math.floor(next() * 2)]]);
  }
  return rows;
}

/** Each node joins the one before it in a ring, and `links` others at random. */
export function randomGraph(n: number, links: number, seed = 1): Row[] {
  const next = random(seed);
  return [...cycle(n), ...range(n * links).map((at) => [at % n, Math.floor(next() * n)])];
}

export function withRandomLengths(rows: readonly Row[], seed = 1): Row[] {
  const next = random(seed);
  return rows.map(([from, to]) => [from, to, 0.1 + next()]);
}

const range = (n: number): number[] => Array.from({ length: n }, (_, i) => i);

export const path = (n: number): Row[] => range(n - 1).map((i) => [i, i + 1]);
export const cycle = (n: number): Row[] => range(n).map((i) => [i, (i + 1) % n]);
export const star = (n: number): Row[] => range(n - 1).map((i) => [0, i + 1]);
export const clique = (n: number): Row[] => range(n).flatMap((i) => range(i).map((j) => [j, i]));

export function tree(n: number, seed = 1): Row[] {
  const next = random(seed);
  return range(n - 1).map((i) => [Math.floor(next() * (i + 1)), i + 1]);
}

export function grid(n: number): Row[] {
  const side = Math.round(Math.sqrt(n));
  const across = path(side * side).filter(([, to]) => to % side > 0);
  return [...across, ...range(side * (side - 1)).map((i) => [i, i + side])];
}
