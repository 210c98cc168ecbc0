// Programs that run correctly compile, however loosely they are typed.
import {
  ArchetypeModel,
  type ArchetypeOptions,
  archetypes,
  type GroupMedoid,
  groupMedoids,
  KMedoidsModel,
  type KMedoidsOptions,
  kMedoids,
  type Metric,
  medoid,
  type Points,
} from 'exemplars';
import { report } from 'exemplars/report';
import { distance, expectType, graph, points, records, rows, words } from './inputs.js';

// One variable holds models of any origin.
let model = await kMedoids(points, { k: { min: 2, max: 5 } });
model = KMedoidsModel.fromJSON(JSON.stringify(model));
model = await kMedoids(points, { k: 3 });
model = await kMedoids(points, { k: 3, metric: 'precomputed' });
model = await kMedoids(graph, { k: 3 });
[model].push(KMedoidsModel.fromJSON(''));
expectType<KMedoidsModel>(model);
report(model, points);

let wordModel = await kMedoids(words, { k: 3, distance });
wordModel = KMedoidsModel.fromJSON('', { distance });
wordModel = KMedoidsModel.fromJSON<string>('', { distance });
wordModel = await kMedoids<string>(words, { k: { min: 2, max: 5 }, distance });
expectType<KMedoidsModel<string>>(wordModel);

let mixture = await archetypes(points, { k: { min: 2, max: 5 } });
mixture = ArchetypeModel.fromJSON(JSON.stringify(mixture));
mixture = await archetypes(points, { init: mixture });
expectType<ArchetypeModel>(mixture);
report(mixture, points);

const groups = await groupMedoids<string>(points, words);
expectType<Map<string, GroupMedoid>>(groups);
report(groups, points);

// Options whose type leaves k open.
declare const options: KMedoidsOptions;
declare const archetypeOptions: ArchetypeOptions;
declare const optionalK: number | undefined;
declare const metric: Metric;
kMedoids(points, options);
kMedoids(records, { ...options, seed: 1 });
kMedoids(points, { k: optionalK, metric });
kMedoids(points, { init: [0, 1] });
kMedoids(points, JSON.parse(''));
kMedoids(JSON.parse(''), { k: 3, columns: ['z'] });
archetypes(records, archetypeOptions);
const withExtraKey = { k: 3, verbose: undefined };
kMedoids(points, withExtraKey);
export function fit<Options extends KMedoidsOptions>(input: Points, fitOptions: Options) {
  return kMedoids(input, fitOptions);
}
export function fitWith(...parameters: Parameters<typeof kMedoids>) {
  return kMedoids(...parameters);
}
export declare const parameters: [
  Parameters<typeof archetypes>,
  Parameters<typeof medoid>,
  Parameters<typeof groupMedoids>,
];
archetypes(...parameters[0]);
medoid(...parameters[1]);
groupMedoids(...parameters[2]);
expectType<Parameters<typeof kMedoids>[1]>({ k: 3, metric: 'cosine', columns: ['z'] });
expectType<Awaited<ReturnType<typeof kMedoids>>>(KMedoidsModel.fromJSON(''));
export function getFirst<Item>({ items }: KMedoidsModel<Item>): Item | undefined {
  return items?.[0];
}

// Columns that are not literal names of a known record.
const names = ['x', 'y'];
kMedoids(records, { k: 3, columns: names });
archetypes(records, { k: 3, columns: names });
kMedoids(rows, { k: 3, columns: ['a', 'b'] });
kMedoids(rows, { k: 3, columns: [1, 0] });
kMedoids(points, { k: 3, columns: ['z'] });
medoid({ data: new Float32Array(2), shape: [1, 2] }, { columns: ['a', 'b'] });
medoid([1, 2], { columns: ['a'] });
medoid(records as object[], { columns: ['z'] });
medoid(records as Record<string, unknown>[], { columns: ['z'] });
medoid(records as ({ x: number } | { y: number })[], { columns: ['x'] });
medoid(records, { columns: ['x', 'y'] as const });
export function findByKeys<Row extends object>(input: Row[], columns: (keyof Row & string)[]) {
  return medoid(input, { columns });
}
export function findByX<Row extends { x: number }>(input: Row[]) {
  return [medoid(input, { columns: ['x'] }), medoid(input, { columns: names })];
}
export function findInAny<Input extends Points>(input: Input) {
  return medoid(input, { columns: ['x'] });
}
