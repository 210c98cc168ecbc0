// Every call at every size, to find slow corners.
import {
  benchCase,
  formatSeconds,
  glossEmbeddings,
  head,
  markdownTable,
  type Outcome,
  type Points,
  python,
  type Results,
  random,
} from '../index.js';
import { CALLS, CORESET_SIZE, GROUP_ROWS, K } from '../width/calls.js';
import {
  inForms,
  inMemory,
  inWorkerThread,
  onCommandLine,
  onQueueWorker,
} from '../width/interfaces.js';

const SIZES = [10, 1000, 1e5, 1e7]
  .flatMap((n) => [2, 32, 768].map((d) => [n, d]))
  .filter(([n, d]) => n * d < 1e9);
const FACTORS = 6;

/** Skewed and correlated, like measurements of customers: a few hidden factors, plus noise. */
function skewed(n: number, d: number): Points<Float32Array> {
  const next = random(n + d);
  const loadings = Float64Array.from({ length: d * FACTORS }, () => 2 * next() - 1);
  const factors = new Float64Array(FACTORS);
  const data = new Float32Array(n * d);
  for (let row = 0; row < n; row++) {
    for (let f = 0; f < FACTORS; f++) factors[f] = Math.min(-Math.log(1 - next()), 12);
    for (let j = 0; j < d; j++) {
      let value = 2 * next() - 1;
      for (let f = 0; f < FACTORS; f++) value += loadings[j * FACTORS + f] * factors[f];
      data[row * d + j] = value;
    }
  }
  return { data, shape: [n, d] };
}

const INTERFACES = {
  'worker thread': inWorkerThread,
  'command line': onCommandLine,
  BullMQ: onQueueWorker,
};

const EMBEDDING_SIZES = [
  [10, 384],
  [200, 384],
  [1000, 384],
  [1000, 768],
  [50_000, 384],
] as const;

const formatSize = (n: number, d: number): string => `${n.toLocaleString('en-US')} × ${d}`;
const INPUTS: [name: string, create: () => Points][] = [
  ...SIZES.map(([n, d]): [string, () => Points] => [formatSize(n, d), () => skewed(n, d)]),
  ...EMBEDDING_SIZES.map(([n, d]): [string, () => Points] => [
    `Embeddings, ${formatSize(n, d)}`,
    () => head(glossEmbeddings(d), n),
  ]),
];

export const cases = INPUTS.map(([name, create]) =>
  benchCase({
    name,
    input: () => ({ points: create() }),
    contenders: {
      'one read': python('medoids.py', 'read_once'),
      peers: python('width.py', 'all_calls', {
        k: K,
        coreset_size: CORESET_SIZE,
        group_rows: GROUP_ROWS,
      }),
      ...Object.fromEntries(
        Object.entries({ API: inMemory, forms: inForms, ...INTERFACES }).map(([name, time]) => [
          name,
          ({ points }: { points: Points }) => time(points),
        ]),
      ),
    },
    slow: true,
  }),
);

type Outcomes = Record<string, Outcome | undefined>;

function besidePeer(outcomes: Outcomes, call: string): string {
  const ours = Number(outcomes.API?.answer[call]);
  const peer = Number(outcomes.peers?.answer[call]);
  const floor = Number(outcomes['one read']?.seconds);
  if (!ours) return '';
  const round = (ratio: number): string => Number(ratio.toPrecision(2)).toLocaleString('en-US');
  if (!peer) return `${formatSeconds(ours)}, ${round(ours / floor)} reads`;
  const cell = `${formatSeconds(ours)}, ${round(peer / ours)}×`;
  return peer < ours ? `**${cell}**` : cell;
}

export function summarize(results: Results): void {
  const sizes = Object.keys(results);
  const print = (rows: [title: string, cell: (outcomes: Outcomes) => string][]): void => {
    const cells = rows.map(([title, cell]) => [title, ...sizes.map((size) => cell(results[size]))]);
    console.log(`${markdownTable(['', ...sizes], cells)}\n`);
  };
  const timesOf = (contender: string, prefix: string): Parameters<typeof print>[0] =>
    Object.keys(results[sizes[0]][contender]?.answer ?? {}).map((field) => [
      `${prefix}, ${field}`,
      (outcomes) => {
        const seconds = Number(outcomes[contender]?.answer[field]);
        return seconds ? formatSeconds(seconds) : '';
      },
    ]);
  print(Object.keys(CALLS).map((call) => [call, (outcomes) => besidePeer(outcomes, call)]));
  print([
    ...timesOf('forms', 'medoid'),
    ...Object.keys(INTERFACES).flatMap((name) => timesOf(name, name)),
  ]);
}
