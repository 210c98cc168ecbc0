// Options that can only fail at run time do not compile.
import {
  archetypes,
  coreset,
  geometricMedian,
  groupMedoids,
  KMedoidsModel,
  kMedoids,
  medoid,
} from 'exemplars';
import { distance, graph, points, records, words } from './inputs.js';

const model = await kMedoids(records, { k: 3, columns: ['x', 'y'] });
const mixture = await archetypes(records, { k: 3, columns: ['x', 'y'] });

// @ts-expect-error No k.
kMedoids(points, {});
// @ts-expect-error No k.
kMedoids(points, { metric: 'cosine' });
// @ts-expect-error No k.
kMedoids(words, { distance });
// @ts-expect-error No k.
kMedoids(graph, { seed: 1 });
// @ts-expect-error No k.
archetypes(points, { standardize: true });
// @ts-expect-error An unknown option.
kMedoids(points, { k: 3, restart: 2 });
// @ts-expect-error An unknown option.
archetypes(points, { k: 3, restart: 2 });

// @ts-expect-error A misspelt field.
kMedoids(records, { k: 3, columns: ['x', 'z'] });
// @ts-expect-error A misspelt field.
archetypes(records, { k: 3, columns: ['z'] });
// @ts-expect-error A misspelt field.
medoid(records, { columns: ['z'] });
// @ts-expect-error A misspelt field.
groupMedoids(records, words, { columns: ['z'] });
// @ts-expect-error A misspelt field.
geometricMedian(records, { columns: ['z'] });
// @ts-expect-error A misspelt field.
coreset(records, { size: 3, columns: ['z'] });
// @ts-expect-error A misspelt field.
model.predict(records, { columns: ['z'] });
// @ts-expect-error A misspelt field.
mixture.transform(records, { columns: ['z'] });

// Every optional option accepts undefined.
const common = { signal: undefined, threads: undefined, columns: undefined };
const all = { ...common, weights: undefined, seed: undefined, standardize: undefined };
kMedoids(points, { ...all, k: 3, init: undefined, metric: undefined, candidates: undefined });
kMedoids(points, { k: undefined, init: model });
kMedoids(words, { k: 3, distance, isMetric: undefined, init: undefined });
kMedoids(graph, { k: 3, init: undefined, direction: undefined });
archetypes(points, { ...all, k: 3, init: undefined, coreset: { size: 9, method: undefined } });
medoid(points, { ...all, top: undefined });
groupMedoids(points, words, { ...all, top: undefined });
coreset(points, { ...all, size: 3, k: undefined });
model.predict(points, { ...common, maxDistance: undefined });
mixture.transform(points, common);
KMedoidsModel.fromJSON('', { distance: undefined });
