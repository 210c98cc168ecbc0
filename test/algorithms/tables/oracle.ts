// Distances with mixed and missing cells, from their definitions. Rows are arrays of cells.

const isPresent = (cell) => cell !== null;

/** A distance between any two rows, with the ranges and scales of `rows`. */
export function createDistance(rows, { metric, columnWeights, standardize, weights }) {
  const columns = rows[0].map((_, column) => {
    const present = [...rows.keys()].filter((row) => isPresent(rows[row][column]));
    const cells = present.map((row) => rows[row][column]);
    const getMean = (getValue) =>
      present.reduce((sum, row) => sum + (weights?.[row] ?? 1) * getValue(rows[row][column]), 0) /
      present.reduce((sum, row) => sum + (weights?.[row] ?? 1), 0);
    const range = cells.length > 0 ? Math.max(...cells) - Math.min(...cells) : 0;
    const mean = getMean((cell) => cell);
    const deviation = Math.sqrt(getMean((cell) => (cell - mean) ** 2));
    return { range, scale: standardize && deviation > 1e-9 ? deviation : 1 };
  });
  const width = columns.length;
  const power = metric === 'euclidean' ? 2 : 1;
  const maxGap = Math.max(...columns.map(({ range, scale }) => range / scale));
  return (a, b) => {
    let [sum, commonWeight] = [0, 0];
    for (const [column, { range, scale }] of columns.entries()) {
      const [x, y, weight] = [a[column], b[column], columnWeights?.[column] ?? 1];
      if (!isPresent(x) || !isPresent(y)) continue;
      commonWeight += weight;
      if (metric !== 'gower') sum += (Math.abs(x - y) / scale) ** power;
      else if (typeof x !== 'number') sum += x === y ? 0 : weight;
      else if (range > 0) sum += (weight * Math.abs(x - y)) / range;
    }
    if (a === b) return 0;
    if (metric === 'gower') return commonWeight > 0 ? sum / commonWeight : 1;
    return (width * (commonWeight > 0 ? sum / commonWeight : maxGap ** power)) ** (1 / power);
  };
}

/** The indices of the default candidates. Row weights are integers. */
export function listCompleteRows(rows, { columnWeights, weights }, minCount = 1) {
  const shares = rows.map((row) =>
    row.reduce((sum, cell, j) => sum + (isPresent(cell) ? (columnWeights?.[j] ?? 1) : 0), 0),
  );
  const sortDescending = (values) => values.toSorted((a, b) => b - a);
  const repeated = sortDescending(
    shares.flatMap((share, i) => Array(weights?.[i] ?? 1).fill(share)),
  );
  const [median, sorted] = [repeated[(repeated.length - 1) >> 1], sortDescending(shares)];
  return [...rows.keys()].filter(
    (i) => (shares[i] >= median && shares[i] > sorted[0] / 2) || shares[i] >= sorted[minCount - 1],
  );
}
