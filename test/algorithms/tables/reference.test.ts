// Agreement with R's daisy and pam. fixtures/record.R recorded their values.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { kMedoids } from '../../../lib/index.js';

const { cases } = JSON.parse(
  readFileSync(new URL('fixtures/cluster.json', import.meta.url), 'utf8'),
);

describe.each(cases)('$name', ({ options, columns, distances, pamLoss }) => {
  const names = Object.keys(columns);
  const records = columns[names[0]].map((_, row) =>
    Object.fromEntries(names.map((name) => [name, columns[name][row]])),
  );

  it('has the distances of daisy', async () => {
    const actual = [];
    for (const row of records.keys()) {
      const model = await kMedoids(records, { ...options, k: 1, candidates: [row] });
      actual.push(...model.distances.subarray(row + 1));
    }
    expect(actual).toEqual(distances.map((distance) => expect.closeTo(distance, 12)));
  });

  it('has at most the loss of pam', async () => {
    const { loss } = await kMedoids(records, { ...options, k: 2, minCompleteness: 0 });
    expect(loss).toBeLessThanOrEqual(pamLoss * (1 + 1e-12));
  });
});
