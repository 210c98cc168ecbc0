// A refit of topics with `init: model`, against a fresh fit of the same rows.
import { type KMedoidsModel, kMedoids } from 'exemplars';
import { glossEmbeddings } from '../data/glosses.js';
import type { Points } from '../data/points.js';
import { type Bench, benchCase, type Case } from '../index.js';

const NEW_SHARE = 0.05;
/** A prime that divides no row count, so that multiplying by it shuffles the rows. */
const SHUFFLE_STRIDE = 7919;

interface Days {
  yesterday: Points<Float32Array>;
  today: Points<Float32Array>;
  /** For each row of `today`, its row in `yesterday`; a greater index for a new row. */
  origins: Int32Array;
}

/** `removedShare` of yesterday's rows are gone today. */
function createDays(rowCount: number, removedShare: number): Days {
  const { data, shape } = glossEmbeddings();
  const width = shape[1];
  const first = Math.round(rowCount * removedShare);
  const count = Math.round(rowCount * (1 + NEW_SHARE)) - first;
  const origins = Int32Array.from(
    { length: count },
    (_, row) => first + ((row * SHUFFLE_STRIDE) % count),
  );
  const shuffled = new Float32Array(count * width);
  for (const [row, origin] of origins.entries()) {
    shuffled.set(data.subarray(origin * width, (origin + 1) * width), row * width);
  }
  return {
    yesterday: { data: data.slice(0, rowCount * width), shape: [rowCount, width] },
    today: { data: shuffled, shape: [count, width] },
    origins,
  };
}

/** The share of the old rows that have the same cluster number in both models. */
function computeKeptShare(
  previous: KMedoidsModel,
  { labels }: KMedoidsModel,
  origins: Int32Array,
): number {
  const kept = origins.filter((origin, row) => previous.labels[origin] === labels[row]);
  return kept.length / origins.filter((origin) => origin < previous.count).length;
}

function createCase(rowCount: number, k: number, removedShare = 0): Case {
  const createContender =
    (isRefit: boolean) =>
    async ({ yesterday, today, origins }: Days, { threads, time }: Bench) => {
      const options = { k, metric: 'cosine', threads } as const;
      const previous = await kMedoids(yesterday, options);
      const model = await time(() =>
        kMedoids(today, { ...options, init: isRefit ? previous : undefined }),
      );
      return { loss: model.loss, kept: computeKeptShare(previous, model, origins) };
    };
  return benchCase({
    name: `${rowCount} × 384, k = ${k}${removedShare ? `, ${100 * removedShare}% removed` : ''}`,
    input: () => createDays(rowCount, removedShare),
    contenders: {
      'exemplars, refit': createContender(true),
      'exemplars, fresh fit': createContender(false),
    },
  });
}

export const cases = [
  ...[1000, 5000, 20_000].flatMap((rowCount) => [12, 50].map((k) => createCase(rowCount, k))),
  createCase(5000, 12, 0.2),
];
