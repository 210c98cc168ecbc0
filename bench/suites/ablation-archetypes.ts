// Switches off each heuristic of the archetype solver, on data where it should help.
import { type ArchetypeOptions, archetypes } from 'exemplars';
import { archetypeTable, mixtures } from '../data/archetypes.js';
import {
  benchCase,
  type Case,
  gaussian,
  glossEmbeddings,
  head,
  type Points,
  random,
  standardize,
} from '../index.js';

/** Overrides of native/algorithms/archetypes/tuning.h. */
const ABLATIONS = {
  momentum: { momentum: 0 },
  'adaptive step length': { minStepDamping: 1 },
  'Gauss-Newton steps': { maxNewtonColumns: 0 },
  'early end of inner steps': { minInnerSteps: 1e6 },
  extrapolation: { extrapolationPeriod: 1e6 },
  'snapping to rows': { firstSnapRss: 0 },
  'pruning of candidates': { spareCandidates: 1e6 },
  'several seeds at once': { archetypesPerExtraSeed: 1e6 },
  search: { firstStageTrials: 0 },
  'second stage': { secondStageTrials: 0 },
  'cutoff of trials': { cutoffWindows: 1e300 },
  'known basins': { maxBasins: 0 },
  reseeding: { reseedProbability: 0 },
  perturbation: { perturbationPeriod: 1e6 },
  batches: { minBatchRss: 1e9 },
  'sampled curvature': { curvatureRowFactor: 1e9 },
  'coordinate descent': { minCoordinateSources: 1e6 },
  'Gram matrix': { gramRowFactor: 0 },
  'short search': { effortFactor: 1e9 },
  'single-basin test': { minTrialsToStop: 1e6 },
  'sampling by residual': { residualFraction: 0 },
  'refinement on samples': { refineRowFactor: 1e6 },
  'loose early tolerances': { maxTolerance: 0 },
};

function createCase(
  name: string,
  createPoints: () => Points,
  options: ArchetypeOptions,
  seedCount: number,
  heuristics: (keyof typeof ABLATIONS)[],
): Case {
  const createContender =
    (tuning: object) =>
    async ({ points }: { points: Points }) => {
      const fitOptions = { ...options, threads: 1, [Symbol.for('exemplars.tuning')]: tuning };
      await archetypes(points, { k: 2, tolerance: 0.1, threads: 1 }); // Loads the addon.
      const start = process.cpuUsage();
      const rssValues: number[] = [];
      for (let seed = 0; seed < seedCount; seed++) {
        rssValues.push((await archetypes(points, { ...fitOptions, seed })).rss);
      }
      const { user, system } = process.cpuUsage(start);
      return {
        seconds: (user + system) / 1e6 / seedCount,
        'mean RSS': (rssValues.reduce((sum, rss) => sum + rss) / seedCount).toPrecision(5),
        'max RSS': Math.max(...rssValues).toPrecision(5),
        'seeds over 1%': rssValues.filter((rss) => rss > 1.01 * Math.min(...rssValues)).length,
      };
    };
  const ablations = heuristics.map((key) => [`without ${key}`, createContender(ABLATIONS[key])]);
  return benchCase({
    name: `${name}, k = ${options.k}`,
    input: () => ({ points: createPoints() }),
    slow: true,
    cap: 600,
    contenders: { exemplars: createContender({}), ...Object.fromEntries(ablations) },
  });
}

function createDominantColumn(): Points {
  const points = gaussian(1000, 4, 1);
  const drawUniform = random(2);
  for (let row = 0; row < 1000; row++) points.data[4 * row] = 1e4 * drawUniform();
  return points;
}

/** Rows that sum to 1, of which the first are the unit vectors. */
function createExactMixtures(rowCount = 2000): Points {
  const drawUniform = random(3);
  const rows = Array.from({ length: rowCount }, (_, row) => {
    const parts = Array.from({ length: 6 }, (_, c) => (row < 6 ? +(c === row) : drawUniform()));
    const total = parts.reduce((sum, part) => sum + part);
    return parts.map((part) => part / total);
  });
  return { data: Float64Array.from(rows.flat()), shape: [rowCount, 6] };
}

const loadCalifornia = (): Points => standardize(archetypeTable('california'));
const loadCovertype = (): Points => head(archetypeTable('covertype-286k'), 100_000);
const loadShuttle = (): Points => archetypeTable('shuttle');

const loadEmbeddings = (rowCount: number) => (): Points => head(glossEmbeddings(768), rowCount);

const SEARCH = [
  'search',
  'second stage',
  'reseeding',
  'perturbation',
  'sampling by residual',
] as const;
/** A warm start has no search, so it measures the descent alone. */
const startFromRows = (k: number): ArchetypeOptions => ({ k, init: [...Array(k).keys()] });

export const cases = [
  createCase('California', loadCalifornia, { k: 10 }, 8, [
    'search',
    'cutoff of trials',
    'known basins',
    'batches',
    'sampled curvature',
    'early end of inner steps',
  ]),
  createCase('Embeddings, 200 × 768', loadEmbeddings(200), { k: 10 }, 8, [
    'Gram matrix',
    'short search',
  ]),
  createCase('Embeddings, 1,000 × 768', loadEmbeddings(1000), { k: 10 }, 4, [
    'coordinate descent',
    'short search',
  ]),
  createCase('Shuttle', loadShuttle, { k: 10 }, 20, [...SEARCH]),
  createCase('Covertype', loadCovertype, { k: 25 }, 10, [...SEARCH]),
  createCase('Covertype, tolerance 1e-4', loadCovertype, { k: 10, tolerance: 1e-4 }, 3, [
    'refinement on samples',
    'loose early tolerances',
  ]),
  createCase(
    'Mixtures, 3,000 × 50, warm start',
    () => mixtures(3000, 50, 25),
    startFromRows(15),
    1,
    ['momentum', 'adaptive step length', 'pruning of candidates'],
  ),
  createCase('Gaussian, 3,000 × 10', () => gaussian(3000, 10), { k: 500, tolerance: 1e-2 }, 1, [
    'several seeds at once',
  ]),
  createCase('Mixtures, 5,000 × 20', () => mixtures(5000, 20, 8), { k: 8 }, 3, [
    'single-basin test',
  ]),
  createCase('A dominant column', createDominantColumn, { k: 6 }, 3, [
    'Gauss-Newton steps',
    'extrapolation',
  ]),
  createCase('Exact mixtures', createExactMixtures, { k: 6 }, 3, ['snapping to rows']),
  benchCase({
    name: 'Transform of proportions, 200,000 × 6',
    input: () => ({ points: createExactMixtures(200_000) }),
    slow: true,
    contenders: {
      async exemplars({ points }, { time }) {
        const model = await archetypes(head(points, 6), { k: 6 });
        await time(() => model.transform(points, { threads: 1 }));
        return {};
      },
    },
  }),
];
