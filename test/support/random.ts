/** A seeded generator for tests: a counter through an integer hash. */
export function createRandom(seed) {
  let counter = Math.imul(seed + 1, 0x2c1b3c6d);
  const nextUint32 = () => {
    counter = (counter + 0x9e3779b9) | 0;
    let x = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (x ^ (x >>> 16)) >>> 0;
  };
  const uniform = () => (nextUint32() * 2 ** 20 + (nextUint32() >>> 12) + 0.5) / 2 ** 52;
  const nextInt = (count) => Math.floor(uniform() * count);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const pick = (items) => items[nextInt(items.length)];
  return { uniform, nextInt, normal, pick };
}

/** `rows` arrays of `columns` values, each from `cell(row, column)`. */
export function createRows(rows, columns, cell) {
  return Array.from({ length: rows }, (_, i) =>
    Array.from({ length: columns }, (_, j) => cell(i, j)),
  );
}

export function toTensor(rows, Type = Float64Array) {
  return { data: Type.from(rows.flat()), shape: [rows.length, rows[0].length] };
}
