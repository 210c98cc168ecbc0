import { randomFill } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { ArchetypeModel, type ArchetypeOptions, archetypes, coreset } from 'exemplars';
import { runFileJob, runJob } from '../../lib/native/job.js';
import { archetypeTable, mixtures } from '../data/archetypes.js';
import {
  type Bench,
  benchCase,
  type Case,
  dataFile,
  fashionMnist,
  formatSeconds,
  head,
  markdownTable,
  type Outcome,
  type Points,
  python,
  type Results,
  standardize,
} from '../index.js';

const PEERS = {
  SPAMS: python('archetypes.py', 'spams'),
  // Its three opening FISTA steps take about half of its time.
  'SPAMS, no FISTA': python('archetypes.py', 'spams', { stepsFISTA: 0 }),
  archetypes: python('archetypes.py', 'archetypes'),
  ParTIpy: python('archetypes.py', 'partipy'),
  'py-pcha': python('archetypes.py', 'pcha'),
};
type Peer = keyof typeof PEERS;

/** Whole calls that stop sooner than the default. They give the time to reach a peer's RSS. */
const QUICKER: Record<string, ArchetypeOptions> = {
  'exemplars, coreset of 1,000': { coreset: { size: 1000 }, tolerance: 1e-2 },
  'exemplars, tolerance 1e-1': { tolerance: 1e-1 },
  'exemplars, tolerance 1e-2': { tolerance: 1e-2 },
  'exemplars, tolerance 3e-3': { tolerance: 3e-3 },
  'exemplars, tolerance 1e-3': { tolerance: 1e-3 },
};

function ourCall(options: ArchetypeOptions = {}) {
  return async ({ points, k }: { points: Points; k: number }, { time, threads }: Bench) => {
    const { rss } = await time(() => archetypes(points, { ...options, k, threads }));
    return { rss };
  };
}

function race(name: string, points: () => Points, k: number, peers: Peer[], slow = true): Case {
  const quicker = Object.entries(QUICKER).map(([label, options]) => [label, ourCall(options)]);
  return benchCase({
    name: `${name}, k = ${k}`,
    input: () => ({ points: points(), k }),
    cap: 600,
    slow,
    noHigher: { rss: 1e-4 },
    contenders: {
      exemplars: ourCall(),
      ...Object.fromEntries(quicker),
      ...Object.fromEntries(peers.map((peer) => [peer, PEERS[peer]])),
    },
  });
}

function scaling(n: number): Case {
  return benchCase({
    name: `Mixtures, ${n.toLocaleString('en-US')} × 50, k = 25`,
    input: () => ({ points: mixtures(n, 50, 25), k: 25 }),
    slow: n > 1e6,
    contenders: { exemplars: ourCall() },
  });
}

function sampling(n: number, d: number): Case {
  return benchCase({
    name: `Coreset of 5,000 from ${n.toLocaleString('en-US')} × ${d}`,
    input: () => ({ points: mixtures(n, d, 5) }),
    contenders: {
      async exemplars({ points }, { time, threads }) {
        const { indices } = await time(() => coreset(points, { size: 5000, threads }));
        return { rows: indices.length };
      },
      'reading twice': python('archetypes.py', 'read_twice'),
    },
  });
}

function projection(name: string, table: () => Points, k: number): Case {
  return benchCase({
    name: `Transform of ${name}, k = ${k}`,
    async input() {
      const points = table();
      const model = await archetypes(points, { k, tolerance: 1e-2 });
      const { data, shape } = model.archetypes;
      return { points, corners: { data, shape }, stored: model.toJSON() };
    },
    noHigher: { rss: 1e-9 },
    contenders: {
      async exemplars({ points, stored }, { time, threads }) {
        const model = ArchetypeModel.fromJSON(stored);
        const { residuals } = await time(() => model.transform(points, { threads }));
        return { rss: residuals.reduce((sum, residual) => sum + residual) };
      },
      SPAMS: python('archetypes.py', 'spams_transform'),
      archetypes: python('archetypes.py', 'archetypes_transform'),
      ParTIpy: python('archetypes.py', 'partipy_transform'),
    },
  });
}

const oneRow = benchCase({
  name: 'Transform of one row of 22, k = 25',
  input: () => ({ points: mixtures(2000, 22, 25) }),
  contenders: {
    async exemplars({ points }, { time }) {
      const model = await archetypes(points, { k: 25, tolerance: 1e-2 });
      const row = [Array.from(head(points, 1).data)];
      await time(() => model.transform(row));
      return {};
    },
    async "one random byte from Node's thread pool"(_, { time }) {
      const [fill, byte] = [promisify(randomFill), new Uint8Array(1)];
      await time(() => fill(byte));
      return {};
    },
    async 'an empty native call'(_, { time }) {
      await time(() => runJob('empty', {}));
      return {};
    },
    async 'an empty native call on another thread'(_, { time }) {
      await time(() => runFileJob('empty', {}));
      return {};
    },
  },
});

const SEEDS = 10;

function quality(name: string): Case {
  return benchCase({
    name: `Quality on ${name}`,
    slow: true,
    input() {
      const answers = JSON.parse(readFileSync(dataFile('archetypes/answers.json'), 'utf8'));
      const known = answers.find(({ file }: { file: string }) => file === `${name}.csv.gz`);
      return { ...known, points: archetypeTable(name) };
    },
    contenders: {
      async exemplars({ points, k, standardize, bestKnownRss }, { threads }) {
        const start = performance.now();
        const excess: number[] = [];
        for (let seed = 0; seed < SEEDS; seed++) {
          const { rss } = await archetypes(points, { k, standardize, seed, threads });
          excess.push(100 * (rss / bestKnownRss - 1));
        }
        return {
          seconds: (performance.now() - start) / 1000 / SEEDS,
          'seeds within 1%': excess.filter((percent) => percent <= 1).length,
          'least excess %': Math.min(...excess).toFixed(2),
          'most excess %': Math.max(...excess).toFixed(2),
        };
      },
    },
  });
}

const everyPeer = Object.keys(PEERS) as Peer[];
const ijcnn1 = (): Points => archetypeTable('ijcnn1');
const california = (): Points => standardize(archetypeTable('california'));
const covertype = (): Points => head(archetypeTable('covertype-286k'), 50_000);

export const cases = [
  race('Mixtures, 5,000 × 20', () => mixtures(5000, 20, 8), 8, everyPeer, false),
  race('California', california, 10, everyPeer),
  race('Ijcnn1', ijcnn1, 25, everyPeer),
  race('Covertype, 50,000 rows', covertype, 25, everyPeer),
  race('Fashion-MNIST', fashionMnist, 10, ['SPAMS', 'SPAMS, no FISTA']),
  race('Fashion-MNIST', fashionMnist, 50, ['SPAMS', 'SPAMS, no FISTA']),
  race('Ijcnn1', ijcnn1, 100, []),
  race('Mixtures, 500 × 10,000', () => mixtures(500, 10_000, 10), 10, ['SPAMS', 'SPAMS, no FISTA']),
  scaling(500_000),
  scaling(5_000_000),
  sampling(2_000_000, 50),
  sampling(10_000_000, 4),
  projection('Ijcnn1', ijcnn1, 25),
  projection('California', california, 10),
  oneRow,
  ...'toy skel body letter california ijcnn1 shuttle covertype-286k'.split(' ').map(quality),
];

/** For each peer, our quickest whole call whose RSS is no higher than the peer's. */
export function summarize(results: Results): void {
  const rows = Object.entries(results).flatMap(([name, outcomes]) => {
    const soonest = (rss: number): number =>
      Math.min(
        ...['exemplars', ...Object.keys(QUICKER)]
          .map((label) => outcomes[label])
          .filter((ours) => ours && Number(ours.answer.rss) <= rss)
          .map((ours) => Number(ours.seconds)),
      );
    const compare = (theirs: number, ours: number): string[] =>
      Number.isFinite(ours)
        ? [formatSeconds(theirs), formatSeconds(ours), `${Math.round(theirs / ours)}×`]
        : [formatSeconds(theirs), 'never', ''];
    return everyPeer.flatMap((peer) => {
      const { answer, seconds = 0 }: Partial<Outcome> = outcomes[peer] ?? {};
      if (answer?.['within 1% at'] === undefined) return [];
      const rss = Number(answer.rss);
      const early = seconds * Number(answer['within 1% at']);
      return [
        [name, peer, ...compare(seconds, soonest(rss)), ...compare(early, soonest(1.01 * rss))],
      ];
    });
  });
  const header = ['case', 'peer', 'its time', 'ours to its RSS', 'ratio'];
  if (rows.length) console.log(markdownTable([...header, 'it within 1%', 'ours', 'ratio'], rows));
}
