import { expect, test } from 'vitest';
import { ExemplarsError, medoid } from '../../../lib/index.js';
import { createRandom } from '../../support/random.js';
import { SAMPLES } from './samples.js';
import { readText } from './support.js';

const ROUND_COUNT = Number(process.env.EXEMPLARS_ROUNDS ?? 1);
const TOKENS = [
  ...' \t\n\r,;|"#%-.0159acep\0é\x1a',
  '-0',
  '1e999',
  'NaN',
  '4294967297',
  '1e-320',
  '0.5',
  '{}',
  'p sp 3 0\n',
  '9'.repeat(400),
];
const OPTIONS = [
  {},
  {},
  {},
  { header: true },
  { header: false },
  { directed: true },
  { columns: [1, 0] },
  { textKeys: true },
  { skip: 1 },
  { format: 'orLibrary' },
  { format: 'dimacs' },
];

function mutateText(text, random) {
  const index = random.nextInt(text.length + 1);
  const [before, after] = [text.slice(0, index), text.slice(index)];
  return random.pick([
    before + random.pick(TOKENS) + after,
    before + random.pick(TOKENS) + after.slice(1),
    before + after.slice(1 + random.nextInt(8)),
    before + text.slice(random.nextInt(text.length)),
    before,
  ]);
}

test.each(Object.entries(SAMPLES))(
  'any mutation of %s gives a valid graph or an ExemplarsError',
  async (name, sample) => {
    const format = name.endsWith('.graph') ? 'metis' : undefined;
    let validCount = 0;
    for (let seed = 0; seed < 200 * ROUND_COUNT; seed++) {
      const random = createRandom(seed);
      let text = sample;
      for (let remaining = 1 + random.nextInt(4); remaining > 0; remaining--)
        text = mutateText(text, random);
      const options = { format, ...random.pick(OPTIONS) };
      const label = JSON.stringify([text, options]);
      const graph = await readText(text, options).catch((error) => {
        expect(error, label).toBeInstanceOf(ExemplarsError);
        expect(error.message, label).toMatch(/^the stream/);
      });
      if (!graph) continue;
      validCount++;
      expect(
        graph.nodes.map((key) => graph.indexOf(key)),
        label,
      ).toEqual([...graph.nodes.keys()]);
      expect((await medoid(graph.largestComponent())).energy, label).toBeLessThan(Infinity);
    }
    expect(validCount).toBeGreaterThan(0);
  },
);
