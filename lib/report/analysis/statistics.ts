type Values = readonly number[] | Float64Array;

export function computeSum(values: Values): number {
  let sum = 0;
  for (const value of values) sum += value;
  return sum;
}

export function computeMean(values: Values): number {
  return computeSum(values) / (values.length || 1);
}

export function computeDot(a: Values, b: Values): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

/** Pearson's correlation coefficient; NaN if either list is constant. */
export function computeCorrelation(xs: readonly number[], ys: readonly number[]): number {
  const [meanX, meanY] = [computeMean(xs), computeMean(ys)];
  const [x, y] = [xs.map((value) => value - meanX), ys.map((value) => value - meanY)];
  return computeDot(x, y) / (Math.sqrt(computeDot(x, x)) * Math.sqrt(computeDot(y, y)));
}
