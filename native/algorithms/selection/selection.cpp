#include "algorithms/selection/selection.h"

#include <bit>

#include "algorithms/medoid/medoid.h"
#include "algorithms/selection/coverage.h"
#include "algorithms/selection/diversity.h"
#include "algorithms/selection/item_search.h"
#include "core/summary.h"
#include "metrics/chunk.h"
#include "metrics/quantized_rows.h"
#include "spaces/items/table_space.h"

namespace exemplars::selection {
namespace {

constexpr Index kOutputStep = 1 << 14;
constexpr Index kCentreRows = 16;

// The greatest working distance that is within the radius in the caller's units, or −1 for none.
// Non-negative doubles are ordered as their bits are.
double getWorkingRadius(const Space& space, const Request& request) {
  if (!request.radius) return -1;
  std::uint64_t low = 0, high = std::bit_cast<std::uint64_t>(kInfinity);
  while (high - low > 1) {
    const std::uint64_t middle = low + (high - low) / 2;
    (space.unscale(std::bit_cast<double>(middle)) <= *request.radius ? low : high) = middle;
  }
  return std::bit_cast<double>(low);
}

// Distances from this on affect no pick.
double getLimit(const Space& space, const Request& request) {
  if (!request.radius || request.ranksByDistance()) return kInfinity;
  return std::nextafter(getWorkingRadius(space, request), kInfinity);
}

// The picks that precede the greedy steps.
std::vector<Index> getSeeds(const Request& request, FunctionRef<Index()> findMedoid) {
  if (!request.fixed.empty()) return request.fixed;
  if (request.method == Method::kCoverage) {
    return request.radius ? std::vector<Index>{} : std::vector{findMedoid()};
  }
  if (request.scores.empty()) return {request.preferred.empty() ? 0 : request.preferred[0]};
  return {std::ranges::max_element(request.scores) - request.scores.begin()};
}

// One call on one space.
class Selector {
 public:
  Selector(Context& context, const Space& space, const Request& request, const Output& output,
           std::vector<Index> seeds)
      : context_(context),
        space_(space),
        request_(request),
        output_(output),
        seeds_(std::move(seeds)),
        objective_(space, request, getWorkingRadius(space, request)) {}

  Diagnostics runOnRows() const {
    if (request_.method == Method::kCoverage) return runOnSearch(*createRowSearch(space_));
    return writeOutput(selectByScan(context_, space_, objective_, seeds_), "scan");
  }

  Diagnostics runLazily(const GatheredSpace& space) const {
    return writeOutput(selectLazily(context_, space, objective_, seeds_), "lazy");
  }

  Diagnostics runOnSearch(const NeighbourSearch& search) const {
    Assignment assignment(context_, space_, search, getLimit(space_, request_), request_.tuning);
    for (const Index seed : seeds_) assignment.addPick(assignment.findImprovements(seed));
    if (request_.method == Method::kCoverage) {
      selectByCoverage(context_, assignment, request_);
    } else {
      selectByNeighbours(context_, assignment, objective_);
    }
    return writeOutput(assignment.releaseSelection(), search.name());
  }

 private:
  Diagnostics writeOutput(const Selection& selection, const char* algorithm) const {
    for (Index i = 0; i < std::ssize(selection.picks); ++i) {
      output_.indices[i] = static_cast<double>(selection.picks[i]);
    }
    context_.parallelForRanges(output_.labels.size(), kOutputStep, [&](Index first, Index count) {
      for (Index item = first; item < first + count; ++item) {
        output_.labels[item] = selection.labels[item];
        output_.distances[item] = space_.unscale(selection.distances[item]);
      }
    });
    return {algorithm, std::ssize(selection.picks), TerminationReason::kCompleted};
  }

  Context& context_;
  const Space& space_;
  const Request& request_;
  const Output& output_;
  std::vector<Index> seeds_;
  Objective objective_;
};

MetricTransform fitTransform(Context& context, const Points& rows, Metric metric,
                             const Request& request) {
  if (request.radius || metric->mapping != PointMapping::kNormalize) {
    return MetricTransform::fit(context, MemoryDataset(rows), metric);
  }
  // This saves a pass: unit vectors need no scale and only a rough centre, and the next pass over
  // the rows validates them.
  Points head = rows.slice(0, std::min(rows.rows, kCentreRows));
  head.weights = nullptr;
  MetricTransform transform = MetricTransform::fit(context, MemoryDataset(head), metric);
  transform.totalWeight = computeTotalWeight(rows.weights, rows.rows);
  return transform;
}

bool hasFewPicks(const Request& request) {
  return request.method != Method::kCoverage && !request.radius &&
         request.maxPicks <= request.tuning.maxDirectPicks;
}

// The fastest search that the metric's capabilities allow, or null if none beats distance rows.
std::unique_ptr<NeighbourSearch> createSearch(Context& context, const GatheredSpace& space,
                                              const Request& request) {
  const MetricTransform& transform = space.transform();
  const Metric metric = transform.metric;
  const Tuning& tuning = request.tuning;
  const bool isQuantizable = supportsQuantization(transform);
  if (isQuantizable && request.method == Method::kCoverage && !request.radius &&
      space.size() <= tuning.maxMatrixRows) {
    return createMatrixSearch(context, space);
  }
  // Every Lp norm is at least the gap in one coordinate, and an angle is at least its chord.
  const bool boundsGaps =
      metric->isNorm || metric->isSquared || metric->mapping == PointMapping::kSphere;
  if (boundsGaps && transform.dimensions <= tuning.maxTreeDimensions) {
    return createTreeSearch(context, space, tuning.leafSize);
  }
  return isQuantizable ? createProductSearch(context, space, getLimit(space, request), tuning)
                       : nullptr;
}

}  // namespace

Diagnostics selectExemplars(Context& context, const Space& space, Request request,
                            const Output& output) {
  if (request.method == Method::kCoverage || request.ranksByDistance())
    request.preferred = findDefaultCandidates(context, space);
  const auto findMedoid = [&] {
    return findMedoids(context, space, {.candidates = request.preferred}).top[0].index;
  };
  const Selector selector(context, space, request, output, getSeeds(request, findMedoid));
  auto search = createGraphSearch(context, space);
  // Where values depend on distances of any size, each pick needs its whole distance row.
  if (!search && !request.ranksByDistance())
    search = createItemSearch(context, space, getLimit(space, request));
  return search ? selector.runOnSearch(*search) : selector.runOnRows();
}

Diagnostics selectExemplars(Context& context, const Points& rows, Metric metric,
                            const Request& request, const Output& output) {
  const MetricTransform transform = fitTransform(context, rows, metric, request);
  const bool isMapped = rows.columns != transform.dimensions;
  const Matrix<double> onSphere = isMapped ? mapToSphere(context, metric, rows) : Matrix<double>();
  const GatheredSpace space(context, transform,
                            isMapped ? Points::of(onSphere, rows.weights) : rows);
  const auto search = hasFewPicks(request) ? nullptr : createSearch(context, space, request);
  const auto findMedoid = [&] {
    const std::optional<Index> medoid = search ? search->findMedoid(context) : std::nullopt;
    return medoid ? *medoid : findMedoids(context, MemoryDataset(rows), metric, {}).top[0].index;
  };
  const Selector selector(context, space, request, output, getSeeds(request, findMedoid));
  if (search) return selector.runOnSearch(*search);
  const bool isLazy = hasFewPicks(request) && transform.dimensions > kMaxNarrowDimensions;
  return isLazy ? selector.runLazily(space) : selector.runOnRows();
}

double estimateSeconds(const Request& request, Index size, Index columns) {
  const double rowSeconds = size * (2e-9 + 1e-10 * columns);
  if (!hasFewPicks(request)) return size * size * (2e-9 + 5e-12 * columns) + 10 * rowSeconds;
  const bool isLazy = columns > kMaxNarrowDimensions;
  return rowSeconds * (isLazy ? 2 + 0.1 * request.maxPicks : request.maxPicks);
}

}  // namespace exemplars::selection
