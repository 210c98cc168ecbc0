// A result's type says which fields are present.
import { archetypes, groupMedoids, KMedoidsModel, kMedoids, type Matrix } from 'exemplars';
import { distance, expectType, graph, points, records, rows, words } from './inputs.js';

const k = { min: 2, max: 5 };

const model = await kMedoids(points, { k: 3, metric: 'cosine' });
expectType<Matrix>(model.points);
expectType<Float64Array>(model.distances);
expectType<number[]>(model.clusters[0].typical);
expectType<string>(model.diagnostics.algorithm);
expectType<Matrix>((await kMedoids(records, { k: 3, columns: ['x'] })).points);
expectType<Matrix>((await kMedoids(points, { init: model })).points);
expectType<string[]>((await kMedoids(words, { k: 3, distance })).items);
expectType<string[]>(
  (await kMedoids(words, { k: 3, distance: (a, b) => a.length - b.length })).items,
);
expectType<string[]>(KMedoidsModel.fromJSON('', { distance }).items);
expectType<(string | number)[]>((await kMedoids(graph, { k: 3 })).nodes);
expectType<number>((await kMedoids(points, { k })).scores[0].loss);
expectType<number>((await kMedoids(words, { k, distance })).silhouette);
expectType<number>((await kMedoids(graph, { k: { min: 2, max: 5 } })).scores[0].loss);
expectType<number>((await archetypes(points, { k })).curve[0].rss);
expectType<number>((await archetypes(points, { k: 3 })).diagnostics.iterations);
for (const [label, { top }] of await groupMedoids(points, words, { top: 3 })) {
  expectType<[string, number]>([label, top[0].index]);
}
for (const { top } of (await groupMedoids(words, words, { top: 3, distance })).values()) {
  expectType<number>(top.length);
}

// @ts-expect-error A single k has no scores.
model.scores.length;
// @ts-expect-error Points have no items.
model.items.length;
// @ts-expect-error Points have no nodes.
model.nodes.length;
// @ts-expect-error A matrix has no points.
(await kMedoids(rows, { k: 3, metric: 'precomputed' })).points.shape;
// @ts-expect-error A graph has no points.
(await kMedoids(graph, { k: 3 })).points.shape;
// @ts-expect-error A single k has no curve.
(await archetypes(points, { k: 3 })).curve.length;
// @ts-expect-error A restored model has no diagnostics.
KMedoidsModel.fromJSON('').diagnostics.algorithm;
// @ts-expect-error Groups have a `top` only on request.
[...(await groupMedoids(points, words)).values()][0].top.length;
