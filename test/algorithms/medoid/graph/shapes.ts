// Connected graphs over nodes 0 to n − 1, as [from, to] pairs.

const range = (n) => Array.from({ length: n }, (_, i) => i);

export const path = (n) => range(n - 1).map((i) => [i, i + 1]);
export const cycle = (n) => range(n).map((i) => [i, (i + 1) % n]);
export const star = (n) => range(n - 1).map((i) => [n - 1, i]);
export const clique = (n) => range(n).flatMap((i) => range(i).map((j) => [j, i]));
export const tree = (n, random) => range(n - 1).map((i) => [random.nextInt(i + 1), i + 1]);

/** Each node joins `count` of the `bandwidth` nodes before it. */
export const band = (n, random, bandwidth = 8, count = 2) =>
  range(n - 1).flatMap((i) =>
    range(1 + random.nextInt(count)).map(() => [
      i - random.nextInt(Math.min(i + 1, bandwidth)),
      i + 1,
    ]),
  );

export const smallWorld = (n, random, count = 3) => band(n, random, n, count);

/** A small world with a pendant path. */
export function lollipop(n, random, tail = Math.floor(Math.sqrt(n))) {
  return [...smallWorld(n - tail, random), ...path(n).slice(Math.max(0, n - tail - 1))];
}

export function grid(n, _random?, width = Math.ceil(Math.sqrt(n))) {
  const across = range(n)
    .filter((i) => i % width > 0)
    .map((i) => [i - 1, i]);
  return [...across, ...range(Math.max(0, n - width)).map((i) => [i, i + width])];
}

/** A grid with about a third of its vertical edges missing. */
export const sparseGrid = (n, random, width = Math.ceil(Math.sqrt(n))) =>
  grid(n, random, width).filter(
    ([from, to]) => to === from + 1 || from % width === 0 || random.nextInt(3) > 0,
  );

export const SHAPES = {
  path,
  cycle,
  star,
  clique,
  tree,
  band,
  smallWorld,
  lollipop,
  grid,
  sparseGrid,
};

export const LENGTHS = {
  none: () => undefined,
  equal: () => 0.1,
  zeroOrOne: (random) => random.nextInt(2),
  small: (random) => random.nextInt(4),
  integer: (random) => 1 + random.nextInt(1000),
  huge: (random) => 2 ** 24 + random.nextInt(3),
  real: (random) => random.uniform(),
  logUniform: (random) => 10 ** (6 * random.uniform() - 3),
};

/**
 * Shuffles the nodes, and adds lengths, loops and parallel edges. If `directed`, some edges become
 * one-way, and a ring keeps the graph strongly connected.
 */
export function randomizeGraph(n, pairs, random, { length = LENGTHS.none, directed = false } = {}) {
  let arcs = [...pairs, [0, 0], ...pairs.filter(() => random.nextInt(10) === 0)];
  if (directed) {
    const hasOneWays = random.nextInt(2) === 0;
    const back = arcs
      .filter(() => !hasOneWays || random.nextInt(2))
      .map(([from, to]) => [to, from]);
    arcs = [...arcs, ...back, ...(hasOneWays ? cycle(n) : [])];
  }
  const names = range(n)
    .map((i) => [random.uniform(), i])
    .sort((a, b) => a[0] - b[0])
    .map(([, i]) => i);
  return arcs.map(([from, to]) => [names[from], names[to], length(random)]);
}
