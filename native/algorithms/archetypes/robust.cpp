#include "algorithms/archetypes/robust.h"

#include "algorithms/archetypes/row_sample.h"
#include "algorithms/archetypes/solver.h"
#include "core/subtask_context.h"

namespace exemplars::archetypes {
namespace {

// The sample has this many rows times (k + 15).
constexpr Index kReferenceRowFactor = 40;
// It leaves in a short search, since the rows near a missing archetype would look like outliers.
constexpr double kReferenceTolerance = 1e-3;
constexpr int kMaxReferenceRounds = 4;
// The weight that the first and the later reference fits keep, nearest the median first. Without
// the second, each outlier that is accepted would extend the hull to the next one.
constexpr double kFirstCoreFraction = 0.9, kLaterCoreFraction = 0.98;
// The first fit also omits rows beyond this many times the third quartile of the distance.
constexpr double kMaxQuartileRatio = 10;
// A residual is far above the typical one if it exceeds both of these: a multiple of the median,
// and the median plus some standard deviations.
constexpr double kMinMedianRatio = 2.5, kMinDeviations = 6;
constexpr double kDeviationsPerMad = 1.4826;
// Fractions of the inliers' RMS distance from their mean: the distance within which no row is an
// outlier, and that within which a row is inside the hull.
constexpr double kMinOutlierDistance = 0.1, kInteriorDistance = 1e-6;
// The reference hull is dilated by this much for each dimension that it spans. With more vertices,
// the rows are sparser near each, so that trimming shrinks the hull more.
constexpr double kDilationPerDimension = 0.3;
// A fit to few rows underestimates both the hull and the residuals. The cutoff grows by the first
// over the number of residuals, and the dilation by the second over the root of the number of rows.
constexpr double kCutoffSamplingError = 4, kHullSamplingError = 6;
// Dilation magnifies the error of the hull, so a row may miss it by this fraction of its own norm.
constexpr double kDilationError = 0.2;
constexpr Index kScreenTaskRows = 16 * kTileRows;

// The least value that has `fraction` of the weight at or below it, among those of at least
// `minValue`. 0 if there are none.
double findQuantile(const Array<double>& values, const Vector<double>& weights, double fraction,
                    double minValue = -kInfinity) {
  std::vector<std::pair<double, double>> entries;
  double remaining = 0;
  for (Index i = 0; i < values.size(); ++i) {
    if (!(weights[i] > 0 && values[i] >= minValue)) continue;
    entries.emplace_back(values[i], weights[i]);
    remaining += fraction * weights[i];
  }
  if (entries.empty()) return 0;
  auto first = entries.begin(), end = entries.end();
  while (end - first > 1) {
    const auto middle = first + (end - first) / 2;
    std::nth_element(first, middle, end);
    double lowerWeight = 0;
    for (auto entry = first; entry != middle; ++entry) lowerWeight += entry->second;
    if (lowerWeight >= remaining) {
      end = middle;
    } else {
      first = middle;
      remaining -= lowerWeight;
    }
  }
  return first->first;
}

constexpr double kMinPositive = std::numeric_limits<double>::min();

// Each row's distance from the columns' medians. With `standardize`, in median deviations.
Array<double> computeMedianDistances(Context& context, const Sample& sample, bool standardize) {
  const Index rows = sample.values.rows(), columns = sample.values.cols();
  Matrix<double> squares(columns, rows);
  context.parallelFor(columns, [&](Index c, int) {
    Array<double> values = sample.values.col(c);
    values = (values - findQuantile(values, sample.weights, 0.5)).abs();
    const double unit = standardize ? findQuantile(values, sample.weights, 0.5, kMinPositive) : 0;
    for (Index i = 0; i < rows; ++i) squares(c, i) = std::pow(values[i] / (unit > 0 ? unit : 1), 2);
  });
  return squares.colwise().sum().array().sqrt();
}

double computeCutoff(const Array<double>& distances, Vector<double> weights, double minDistance) {
  double count = 0;
  for (Index i = 0; i < weights.size(); ++i) {
    weights[i] *= distances[i] >= minDistance;
    count += weights[i] > 0;
  }
  const double median = findQuantile(distances, weights, 0.5);
  const double deviation =
      kDeviationsPerMad * findQuantile((distances - median).abs(), weights, 0.5);
  const double cutoff = std::max(kMinMedianRatio * median, median + kMinDeviations * deviation);
  return std::max(cutoff * (1 + kCutoffSamplingError / std::max(count, 1.0)), kMinOutlierDistance);
}

// A row is an outlier if it is far from both the reference hull and its dilation. The second test
// accepts the purest rows, which lie beyond the archetypes of trimmed data.
class OutlierTest {
 public:
  // Fits `core`. The cutoffs are from `inliers`, which has the same rows with other weights.
  OutlierTest(Context& context, const Points& core, const Sample& inliers, Index k,
              const FitOptions& options) {
    const MemoryDataset data(core);
    scaler_ = Standardizer::fit(context, data, options.standardize);
    Matrix<double> vertices = Matrix<double>::Zero(1, scaler_.stride());
    if (k > 1) {
      Solver solver({context, data, scaler_, scaler_, options.tuning},
                    {kReferenceTolerance, options.stopping.maxIterations}, Random(options.seed, k),
                    false);
      vertices = solver.solveFromSeeds(k).fit.archetypes;
    }
    hull_ = Hull(context, vertices, scaler_.columns);
    double coreCount = 0;
    for (Index i = 0; i < core.rows; ++i) coreCount += core.weight(i) > 0;
    vertices *= 1 + kDilationPerDimension * std::min(k - 1, scaler_.columns) +
                kHullSamplingError / std::sqrt(coreCount);
    dilated_ = Hull(context, vertices, scaler_.columns);
    const Points rows = inliers.points();
    cutoff_ = computeCutoff(measure(context, hull_, rows), inliers.weights, kInteriorDistance);
    dilatedCutoff_ = computeCutoff(measure(context, dilated_, rows), inliers.weights, 0);
  }

  std::vector<Source> findRows(Context& context, const Points& points) const {
    // If the central rows are all equal, there is no typical residual to compare with.
    if (scaler_.variance == 0) return {};
    std::vector<std::vector<Source>> parts(ceilDiv(points.rows, kScreenTaskRows));
    context.parallelForRanges(points.rows, kScreenTaskRows, [&](Index first, Index count) {
      const Array<double> distances = measure(context, hull_, points.slice(first, count));
      for (Index row = first; row < first + count; ++row) {
        const double weight = points.weight(row);
        if (distances[row - first] <= cutoff_ || !(weight > 0) ||
            isNearDilation(context, points.slice(row, 1)))
          continue;
        parts[first / kScreenTaskRows].push_back({row, weight});
      }
    });
    std::vector<Source> outliers;
    for (const auto& part : parts) outliers.insert(outliers.end(), part.begin(), part.end());
    return outliers;
  }

 private:
  bool isNearDilation(Context& context, const Points& row) const {
    const double norm = scaler_.transform(context, row).norm();
    return std::isfinite(norm) &&
           measure(context, dilated_, row)[0] <= std::max(dilatedCutoff_, kDilationError * norm);
  }

  // Each row's distance from `hull`. It is NaN or infinite where its square overflows.
  Array<double> measure(Context& context, const Hull& hull, const Points& rows) const {
    Array<double> distances(rows.rows);
    Projector projector(context, hull, 1, std::min(rows.rows, kTileRows));
    scaler_.forEachTile(context, rows, [&](Index first, Index count, const double* tile) {
      projector.loadTile(tile, count);
      for (Index i = 0; i < count; ++i) distances[first + i] = std::sqrt(projector.project(i));
    });
    return distances;
  }

  Standardizer scaler_;
  Hull hull_, dilated_;
  double cutoff_, dilatedCutoff_;
};

}  // namespace

std::vector<Source> findOutliers(Context& parent, const Dataset& data, Index k,
                                 const FitOptions& options) {
  SubtaskContext context(parent);
  const Sample sample =
      drawRowSample(context, data, Standardizer::fit(context, data, options.standardize),
                    kReferenceRowFactor * (k + 15), options.seed);
  const Array<double> distances = computeMedianDistances(context, sample, options.standardize);
  const auto getDistance = [&](const Sample& rows, double fraction) {
    return findQuantile(distances, rows.weights, fraction, kMinPositive);
  };
  const auto trimWeights = [&](Vector<double> weights, double maxDistance) {
    for (Index i = 0; i < weights.size(); ++i) weights[i] *= distances[i] <= maxDistance;
    return weights;
  };
  Vector<double> core =
      trimWeights(sample.weights, std::min(getDistance(sample, kFirstCoreFraction),
                                           kMaxQuartileRatio * getDistance(sample, 0.75)));
  Sample inliers{sample.values, core};
  for (int round = 1;; ++round) {
    parent.reportProgress("find outliers", (round - 1.0) / kMaxReferenceRounds);
    const OutlierTest test(context, Points::of(sample.values, core.data()), inliers, k, options);
    Vector<double> weights = sample.weights;
    for (const Source& outlier : test.findRows(context, sample.points()))
      weights[outlier.index] = 0;
    if (weights == inliers.weights || round == kMaxReferenceRounds)
      return test.findRows(context, *data.inMemory());
    inliers.weights = weights;
    core = trimWeights(weights, getDistance(inliers, kLaterCoreFraction));
  }
}

}  // namespace exemplars::archetypes
