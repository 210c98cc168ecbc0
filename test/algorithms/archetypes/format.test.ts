import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ArchetypeModel } from '../../../lib/index.js';

const text = readFileSync(new URL('fixtures/model-v1.json', import.meta.url), 'utf8');
const stored = JSON.parse(text);

describe('a stored archetype model', () => {
  it('opens from version 1, as text or parsed, and is stored unchanged', () => {
    expect(ArchetypeModel.fromJSON(text).toJSON()).toEqual(stored);
    expect(ArchetypeModel.fromJSON(stored).toJSON()).toEqual(stored);
  });

  it('expresses each of its archetypes as itself', async () => {
    const rows = stored.archetypes.map(([orders, spend]) => ({ spend, orders }));
    const { mixtures } = await ArchetypeModel.fromJSON(text).transform(rows);
    for (let j = 0; j < stored.k; j++) expect(mixtures.row(j)[j]).toBeCloseTo(1, 12);
  });

  it('asks for an upgrade when it is newer', () => {
    expect(() => ArchetypeModel.fromJSON({ ...stored, version: 2 })).toThrow(
      expect.objectContaining({
        code: 'ERR_MODEL_VERSION',
        message: expect.stringMatching(/version is 2.*upgrade/),
      }),
    );
  });

  const withRow = (row) => ({ ...stored, archetypes: stored.archetypes.with(1, row) });
  it.each([
    ['truncated', text.slice(0, 100), /not valid JSON/],
    ['null', null, /model is null/],
    ['of another kind', { ...stored, format: 'exemplars/k-medoids' }, /model.format/],
    ['without a version', { ...stored, version: undefined }, /model.version/],
    ['with the wrong k', { ...stored, k: 7 }, /model.archetypes.*list of 7/],
    ['with a null cell', withRow([0, null]), /model.archetypes\[1\]\[1\] is null/],
    ['with a short row', withRow([0]), /model.archetypes\[1\].*list of 2/],
    ['with a zero scale', { ...stored, scale: [1, 0] }, /model.scale\[1\]/],
    ['with a repeated column', { ...stored, columns: ['a', 'a'] }, /model.columns/],
    [
      'with sources that do not sum to 1',
      { ...stored, sources: stored.sources.with(0, [{ index: 0, weight: 0.5 }]) },
      /model.sources\[0\].*sum to 1/,
    ],
  ])('is rejected when %s', (_, json, message) => {
    expect(() => ArchetypeModel.fromJSON(json)).toThrow(
      expect.objectContaining({
        code: 'ERR_INVALID_MODEL',
        message: expect.stringMatching(message),
      }),
    );
  });
});
