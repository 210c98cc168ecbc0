import { describe, expect, test } from 'vitest';
import { medoid } from '../../../../lib/index.js';
import { readGraph } from '../../../../lib/io/index.js';
import { dataDirectory, getDataPath, readAnswers } from '../../../support/data.js';

describe.skipIf(!dataDirectory)('public graphs', () => {
  const graphs = new Map();

  test.each(readAnswers('medoid')?.graphs ?? [])(
    '$file $direction',
    async (answer) => {
      const { file, directed, direction } = answer;
      if (!graphs.has(file))
        graphs.set(file, await readGraph(getDataPath('medoid', file), { directed }));
      const graph = graphs.get(file).largestComponent();
      const { node, energy, exact } = await medoid(graph, { direction });
      expect([graph.nodeCount, node, exact]).toEqual([answer.nodes, answer.node, true]);
      expect(energy / answer.energy).toBeCloseTo(1, 12);
    },
    120_000,
  );

  test('every OR-Library problem is rejected as an edge list, and read under its format', async () => {
    for (let problem = 1; problem <= 40; problem++) {
      const file = getDataPath('medoid', `pmed/pmed${problem}.txt`);
      await expect(readGraph(file)).rejects.toThrow(/line 1 could be an edge.*orLibrary/);
      expect((await readGraph(file, { format: 'orLibrary' })).nodeCount % 100).toBe(0);
    }
  }, 60_000);
});
