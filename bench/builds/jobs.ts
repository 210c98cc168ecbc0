// The README's benchmarks. Each entry loads its input and returns the call to time.
import { archetypes, Graph, kMedoids, medoid } from 'exemplars';
import { archetypeTable } from '../data/archetypes.js';
import { readEdges } from '../data/graphs.js';
import { dataFile, glossEmbeddings, head, type Points, readCsv } from '../index.js';

type Call = () => Promise<unknown>;

const threads = 1;
const readBirch = (): Points => readCsv(dataFile('medoid/points/birch1.csv.gz'));

function bindInput<Input>(input: Input, run: (input: Input) => Promise<unknown>): Call {
  return () => run(input);
}

export const JOBS: Record<string, () => Call | Promise<Call>> = {
  '10 medoids of 1,000 embeddings': () =>
    bindInput(head(glossEmbeddings(), 1000), (points) => kMedoids(points, { k: 10, threads })),
  '10 archetypes of 200 embeddings': () =>
    bindInput(head(glossEmbeddings(), 200), (points) => archetypes(points, { k: 10, threads })),
  'Medoid of 50,000 embeddings': () =>
    bindInput(glossEmbeddings(), (points) => medoid(points, { threads })),
  'Medoid of Birch 1': () => bindInput(readBirch(), (points) => medoid(points, { threads })),
  "Medoid of Florida's roads": async () =>
    bindInput(await readEdges('FLA.gr', false), ({ tails, heads, lengths }) =>
      medoid(Graph.fromEdges({ from: tails, to: heads, length: lengths }), { threads }),
    ),
  '100 medoids of 20,000 points': () =>
    bindInput(head(readBirch(), 20_000), (points) => kMedoids(points, { k: 100, threads })),
  '25 archetypes of Ijcnn1': () =>
    bindInput(archetypeTable('ijcnn1'), (points) => archetypes(points, { k: 25, threads })),
};
