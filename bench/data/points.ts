export type Floats = Float32Array | Float64Array;

/** Row-major points, in the form that the package reads in place. */
export interface Points<T extends Floats = Floats> {
  data: T;
  shape: [number, number];
}

export function asFloat32({ data, shape }: Points): Points<Float32Array> {
  return { data: new Float32Array(data), shape };
}

export function asFloat64({ data, shape }: Points): Points<Float64Array> {
  return { data: new Float64Array(data), shape };
}

/** The first `n` rows. */
export function head<T extends Floats>({ data, shape: [, d] }: Points<T>, n: number): Points<T> {
  const rows = data.slice(0, n * d) as T;
  return { data: rows, shape: [rows.length / d, d] };
}

export function toRows({ data, shape: [n, d] }: Points): number[][] {
  return Array.from({ length: n }, (_, row) => Array.from(data.subarray(row * d, (row + 1) * d)));
}

/** Centres each column and divides it by its standard deviation (over n). */
export function standardize(points: Points): Points<Float64Array> {
  const { data, shape } = asFloat64(points);
  const [n, d] = shape;
  for (let column = 0; column < d; column++) {
    let sum = 0;
    let squares = 0;
    for (let i = column; i < data.length; i += d) sum += data[i];
    for (let i = column; i < data.length; i += d) squares += (data[i] - sum / n) ** 2;
    const deviation = Math.sqrt(squares / n) || 1;
    for (let i = column; i < data.length; i += d) data[i] = (data[i] - sum / n) / deviation;
  }
  return { data, shape };
}
