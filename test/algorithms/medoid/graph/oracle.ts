/** All distances by Floyd–Warshall, for edges `[from, to, length?]` over nodes 0 to n − 1. */
export function allDistances(n, edges, directed) {
  const distances = Array.from({ length: n }, (_, i) =>
    new Float64Array(n).fill(Infinity).fill(0, i, i + 1),
  );
  for (const [from, to, length = 1] of edges) {
    distances[from][to] = Math.min(distances[from][to], length);
    if (!directed) distances[to][from] = distances[from][to];
  }
  for (let via = 0; via < n; via++) {
    for (const row of distances) {
      const [first, viaRow] = [row[via], distances[via]];
      if (first === Infinity) continue;
      for (let to = 0; to < n; to++) if (first + viaRow[to] < row[to]) row[to] = first + viaRow[to];
    }
  }
  return distances;
}

/** The weighted mean distance of every node. */
export function computeEnergies(
  distances,
  { direction = 'out', weights = distances.map(() => 1) } = {},
) {
  const total = weights.reduce((sum, weight) => sum + weight);
  const getDistance = (i, j) =>
    (direction === 'in' ? 0 : distances[i][j]) + (direction === 'out' ? 0 : distances[j][i]);
  return distances.map(
    (_, i) => weights.reduce((sum, weight, j) => sum + weight * getDistance(i, j), 0) / total,
  );
}

/** The `top` best candidates; energies that differ only by rounding are tied. */
export function selectBest(energies, { candidates = energies.keys(), top = 1 } = {}) {
  const isTie = (a, b) => Math.abs(a - b) <= 1e-13 * a;
  return [...new Set(candidates)]
    .sort((i, j) => (isTie(energies[i], energies[j]) ? i - j : energies[i] - energies[j]))
    .slice(0, top);
}
