#include "binding/location.h"

#include "algorithms/kmedoids/default_candidates.h"
#include "algorithms/kmedoids/location/infeasible.h"
#include "algorithms/kmedoids/location/reachability.h"
#include "binding/graph.h"
#include "binding/structure.h"
#include "core/error.h"
#include "spaces/cost_space.h"
#include "spaces/matrix_space.h"

namespace exemplars::kmedoids {
namespace {

// What capacities add for each pair of an item and a medoid, on one core.
constexpr double kCapacitySecondsPerPair = 2e-5;

LocationOptions readLocationOptions(const Arguments& in, Index size) {
  const Arguments fit = in.getObject("fit");
  const LocationOptions options{fit.getArray<double>("capacities"),
                                fit.getArray<double>("demands", size),
                                in.getTuning<capacitated::CapacityTuning>()};
  if (options.capacities.size() > 1 && std::ssize(options.capacities) != size)
    throw Error("ERR_INTERNAL", "capacities has the wrong length");
  return options;
}

std::function<CostTable(Context&)> readCostTable(const Arguments& in, Index size) {
  const auto assertSize = [size](Index clientCount, Index siteCount) {
    if (clientCount + siteCount != size) throw Error("ERR_INTERNAL", "costs has the wrong shape");
  };
  if (!in.has("pairs")) {
    const Points matrix = in.getPoints("costs");
    assertSize(matrix.rows, matrix.columns);
    return [matrix](Context& context) { return CostTable(context, matrix); };
  }
  const Arguments packed = in.getObject("pairs");
  const auto costs = packed.getArray<double>("costs");
  const CostTable::Pairs pairs{packed.getInteger("clientCount"), packed.getInteger("siteCount"),
                               packed.getArray<std::int32_t>("clients", std::ssize(costs)),
                               packed.getArray<std::int32_t>("sites", std::ssize(costs)), costs};
  assertSize(pairs.clientCount, pairs.siteCount);
  return [pairs](Context& context) { return CostTable(context, pairs); };
}

Clustering fitMatrix(Context& context, const Space& space, Request request,
                     const LocationOptions& options, Labels labels) {
  request.isMatrix = true;
  return options.hasUnreachablePairs || !options.capacities.empty()
             ? locate(context, space, request, options, labels)
             : cluster(context, space, request, labels);
}

// Empty where the request is one for cluster() alone.
std::function<Record(Context&)> readLocator(const Arguments& in, const Request& request,
                                            const LocationOptions& options, Labels labels,
                                            Record (*toRecord)(const Clustering&)) {
  const Index size = in.getInteger("size");
  if (in.has("costs") || in.has("pairs")) {
    return [=, makeTable = readCostTable(in, size),
            weights = in.getArray<double>("weights", size)](Context& context) {
      const CostSpace space(context, makeTable(context), weights.data());
      LocationOptions known = options;
      known.hasUnreachablePairs = !space.isComplete();
      return toRecord(fitMatrix(context, space, request, known, labels));
    };
  }
  if (in.has("metric") && in.getString("metric") == "precomputed") {
    return [=, makeSpace = readSpace(in)](Context& context) {
      const auto space = makeSpace(context);
      auto& matrix = dynamic_cast<MatrixSpace&>(*space);
      matrix.setAllowsInfinity(true);
      LocationOptions known = options;
      known.hasUnreachablePairs = hasUnreachablePairs(context, matrix);
      // A finite matrix goes on rejecting Infinity, which the caller may write to it at any time.
      matrix.setAllowsInfinity(known.hasUnreachablePairs);
      const Clustering result = fitMatrix(context, matrix, request, known, labels);
      return withStructure(context, toRecord(result), result, request, *space);
    };
  }
  if (options.capacities.empty()) return {};
  if (const SpaceMaker makeSpace = in.has("network") ? readGraphSpace(in) : readSpace(in)) {
    return [=](Context& context) {
      const auto space = makeSpace(context);
      const Clustering result = locate(
          context, *space, applyDefaultCandidates(context, *space, request), options, labels);
      return withStructure(context, toRecord(result), result, request, *space);
    };
  }
  return [=, rows = in.getPoints("points"), metric = readMetric(in)](Context& context) {
    const Clustering result = locate(context, rows, metric, request, options, labels);
    return withStructure(context, toRecord(result), result, request, MemoryDataset(rows), metric);
  };
}

Record createInfeasibleRecord(const Infeasible& error) {
  return {{"infeasibility", std::string(error.reason)},
          {"k", error.k},
          {"client", error.client},
          {"demand", error.demand},
          {"capacity", error.capacity},
          {"isProven", error.isProven}};
}

}  // namespace

std::optional<Task> prepareLocation(const Arguments& in, const Request& request, Labels labels,
                                    Record (*toRecord)(const Clustering&)) {
  const Index size = in.getInteger("size");
  const LocationOptions options = readLocationOptions(in, size);
  auto locator = readLocator(in, request, options, labels, toRecord);
  if (!locator) return std::nullopt;
  const double pairCount = options.capacities.empty() ? 0 : 1.0 * size * request.maxK;
  return Task{estimateSeconds(request, size, {}) + kCapacitySecondsPerPair * pairCount,
              [locator = std::move(locator)](Context& context) {
                try {
                  return locator(context);
                } catch (const Infeasible& error) {
                  return createInfeasibleRecord(error);
                }
              }};
}

}  // namespace exemplars::kmedoids
