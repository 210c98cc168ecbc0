// The result of selectExemplars has the fields that its arguments give it.
import { type SelectionOptions, selectExemplars } from 'exemplars';
import { distance, expectType, graph, points, records, words } from './inputs.js';

declare const options: SelectionOptions;

expectType<number[]>((await selectExemplars(points, options)).indices);
expectType<Int32Array>((await selectExemplars(points, { radius: 1 })).labels);
expectType<Int32Array>((await selectExemplars(records, { radius: 1, columns: ['x'] })).labels);
expectType<Float64Array>((await selectExemplars(words, { radius: 1, distance })).distances);
expectType<(string | number)[]>((await selectExemplars(graph, { k: 2, fixed: ['a'] })).nodes);
expectType<Int32Array>((await selectExemplars(graph, { radius: 1 })).labels);
await selectExemplars(records, { k: 2, columns: ['x'], scores: 'y', radius: undefined });
await selectExemplars(words, { k: 2, distance: (a, b) => Math.abs(a.length - b.length) });

// @ts-expect-error: only a radius gives labels
(await selectExemplars(points, { k: 2 })).labels;
// @ts-expect-error: neither k nor radius
await selectExemplars(points, { method: 'maxmin' });
// @ts-expect-error: a misspelt field
await selectExemplars(records, { k: 2, columns: ['z'] });
// @ts-expect-error: a misspelt option
await selectExemplars(points, { k: 2, lamda: 0.5 });
