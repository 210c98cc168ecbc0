// Tables with mixed and missing cells.
import { kMedoids, type Matrix, medoid, type TableRow } from 'exemplars';
import { expectType } from './inputs.js';

const people = [
  { age: 24, plan: 'free' },
  { age: null, plan: 'team' },
];
await medoid(people, { metric: 'gower', columns: ['age', 'plan'], columnWeights: { age: 2 } });

const personas = await kMedoids(people, { k: 2, metric: 'gower', categorical: ['age'] });
expectType<TableRow[]>(personas.items);
await personas.predict(people[0]);
await kMedoids(people, { init: personas });

const model = await kMedoids([[1, null]], { k: 1, allowMissing: true });
expectType<TableRow[]>(model.items);
// @ts-expect-error: a model with missing cells has no matrix.
expectType<Matrix>(model.points);
await model.predict([null, 2]);
