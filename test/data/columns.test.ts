import { expect, it } from 'vitest';
import { archetypes, KMedoidsModel, kMedoids } from '../../lib/index.js';

const rows = [
  [0, 5, 7],
  [1, 5, 7],
  [9, 0, 2],
];

it.each([[[2, 0, 1]], [[2, 0]], [[1, 0]]])(
  'models pick the columns %j again from new rows',
  async (columns) => {
    const clusters = await kMedoids(rows, { k: 2, columns });
    const restored = KMedoidsModel.fromJSON(clusters.toJSON());
    const model = await archetypes(rows, { k: 3, columns });
    for (const options of [undefined, { columns }]) {
      expect((await restored.predict(rows, options)).labels).toEqual(clusters.labels);
      expect(Math.max(...(await model.transform(rows, options)).residuals)).toBeLessThan(1e-9);
    }
  },
);
