#include "algorithms/kmedoids/bound/neighbour_lists.h"

#include <atomic>
#include <cmath>

namespace exemplars::kmedoids {
namespace {

constexpr double kBytesPerPair = sizeof(double) + sizeof(std::int32_t);
constexpr const char* kListsPurpose = "the neighbour lists that maxGap needs";
// A client's cap is the cost of the open site of some rank between these.
constexpr Index kMinCapRank = 2, kUsualCapRank = 3, kMaxCapRank = 12;
// Above this many pairs at the usual rank, the least rank is used.
constexpr double kMaxUsualPairs = 1 << 22;
// Of the mean spread. Tied costs would otherwise leave a client none.
constexpr double kMinSpreadShare = 0.1;
// The share of the progress that reading the costs stands for.
constexpr double kLoadingProgress = 0.2;
// Batches of sites whose complete rows are held at once.
constexpr Index kParallelBatches = 8;

Index selectCapRank(const BoundTuning& tuning, Index clientCount, Index siteCount, Index k) {
  const double sitesPerMedoid = 1.0 * siteCount / k;
  if (kUsualCapRank * sitesPerMedoid * clientCount > kMaxUsualPairs) return kMinCapRank;
  const auto rank = static_cast<Index>(std::ceil(tuning.minNeighbourCount / sitesPerMedoid));
  return tuning.minNeighbourCount == 0 ? 1 : std::clamp(rank, kUsualCapRank, kMaxCapRank);
}

}  // namespace

void NeighbourLists::reserveMemory(Context& context, Index clientCount, Index siteCount, Index k) {
  const double share = std::min(1.0 * kMinCapRank / k, 1.0);
  context.reserveMemory(kBytesPerPair * share * clientCount * siteCount, kListsPurpose);
}

NeighbourLists::NeighbourLists(Context& context, const CostSource& source,
                               const BoundTuning& tuning, const Items& sites, Index candidateCount,
                               SiteSolution& solution)
    : context_(context), source_(source), caps_(clientCount()), spreads_(clientCount()) {
  for (Index client = 0; client < clientCount(); ++client)
    maxCaps_.push_back(source.getMaxCost(client));
  const Index k = std::ssize(sites);
  const Index rank = std::min(selectCapRank(tuning, clientCount(), candidateCount, k), k);
  Matrix<double> lowestCosts(clientCount(), rank);
  solution = assignClients(sites, lowestCosts);
  if (!isBoundable(solution.loss)) return;

  // A solution with one cost this high is worse than the first, whatever that cost is.
  const double prohibitiveCost = std::ldexp(1.0, std::ilogb(solution.loss) + 2);
  minGranularity_ = std::max(solution.loss * 0x1p-44, std::numeric_limits<double>::min());
  granularity_ = refineGranularity(prohibitiveCost, solution.costs);
  double totalSpread = 0, count = 0;
  for (Index client = 0; client < clientCount(); ++client) {
    maxCaps_[client] = std::min(maxCaps_[client], prohibitiveCost);
    spreads_[client] =
        std::min(lowestCosts(client, std::min(rank, kUsualCapRank) - 1) - solution.costs[client],
                 solution.loss / k);
    totalSpread += spreads_[client];
    count += maxCaps_[client] > 0;
  }
  const double minSpread =
      (totalSpread > 0 ? kMinSpreadShare * totalSpread : solution.loss) / count;
  for (Index client = 0; client < clientCount(); ++client) {
    spreads_[client] = std::max(spreads_[client], minSpread);
    setCap(client,
           std::max(lowestCosts(client, rank - 1), solution.costs[client] + spreads_[client]));
  }
}

void NeighbourLists::setCap(Index client, double cap) {
  if (granularity_ > 0) cap = std::ceil(cap / granularity_) * granularity_;
  caps_[client] = std::min(cap, maxCaps_[client]);
}

void NeighbourLists::raiseCap(Index client) {
  setCap(client, caps_[client] + spreads_[client]);
  spreads_[client] *= 2;
}

double NeighbourLists::refineGranularity(double granularity, std::span<const double> costs) const {
  for (const double cost : costs) {
    while (granularity > 0 && std::floor(cost / granularity) * granularity != cost)
      granularity = granularity > minGranularity_ ? granularity / 2 : 0;
    if (granularity == 0) break;
  }
  return granularity;
}

void NeighbourLists::load(const Items& sites) {
  lists_.assign(siteCount(), {});
  const Index step = source_.batchSize();
  std::vector<double> granularities(ceilDiv(std::ssize(sites), step),
                                    refineGranularity(granularity_, caps_));
  std::vector<std::vector<Neighbours>> buffers(context_.threads(), std::vector<Neighbours>(step));
  std::atomic<Index> pairCount = 0;
  context_.parallelFor(std::ssize(granularities), [&](Index task, int slot) {
    const Index first = task * step, count = std::min(step, std::ssize(sites) - first);
    context_.reportProgress("bounding", kLoadingProgress * first / std::ssize(sites));
    const std::span rows(buffers[slot].data(), count);
    source_.findNeighbours(context_, {&sites[first], rows.size()}, caps_, rows);
    Index batchPairCount = 0;
    for (Index i = 0; i < count; ++i) {
      lists_[sites[first + i]] = rows[i];  // A copy has no spare capacity.
      granularities[task] = refineGranularity(granularities[task], rows[i].costs);
      batchPairCount += rows[i].size();
      rows[i].clients.clear();
      rows[i].costs.clear();
    }
    context_.reserveMemory(kBytesPerPair * (pairCount += batchPairCount), kListsPurpose);
  });
  granularity_ = std::ranges::min(granularities);
}

// Visits the costs below `limits`, in the order of `sites`. `visit` may lower those limits.
void NeighbourLists::visitSites(const Items& sites, std::span<const double> limits,
                                FunctionRef<void(Index, const Neighbours&)> visit) const {
  const Index step = std::min<Index>(source_.batchSize(), tiles::kGroupSize);
  std::vector<Neighbours> rows(std::min(kParallelBatches * step, std::ssize(sites)));
  for (Index start = 0; start < std::ssize(sites); start += std::ssize(rows)) {
    const Index rowCount = std::min(std::ssize(rows), std::ssize(sites) - start);
    context_.parallelForRanges(rowCount, step, [&](Index first, Index count) {
      source_.findNeighbours(context_, std::span(sites).subspan(start + first, count), limits,
                             std::span(rows).subspan(first, count));
    });
    for (Index i = 0; i < rowCount; ++i) {
      context_.throwIfCancelled();
      visit(sites[start + i], rows[i]);
      rows[i].clients.clear();
      rows[i].costs.clear();
    }
  }
}

// Fills each client's row of `lowestCosts` in ascending order.
SiteSolution NeighbourLists::assignClients(const Items& sites, Matrix<double>& lowestCosts) const {
  SiteSolution solution{sites, Items(clientCount(), -1), {}};
  for (Index client = 0; client < clientCount(); ++client)
    std::fill_n(&lowestCosts(client, 0), lowestCosts.cols(), maxCaps_[client]);
  std::vector<double> limits = maxCaps_;
  visitSites(sites, limits, [&](Index site, const Neighbours& row) {
    for (Index i = 0; i < row.size(); ++i) {
      double* lowest = &lowestCosts(row.clients[i], 0);
      Index rank = lowestCosts.cols() - 1;
      if (row.costs[i] >= lowest[rank]) continue;
      for (; rank > 0 && row.costs[i] < lowest[rank - 1]; --rank) lowest[rank] = lowest[rank - 1];
      lowest[rank] = row.costs[i];
      limits[row.clients[i]] = lowest[lowestCosts.cols() - 1];
      if (rank == 0) solution.nearestSites[row.clients[i]] = site;
    }
  });
  for (Index client = 0; client < clientCount(); ++client)
    solution.loss += solution.costs.emplace_back(lowestCosts(client, 0));
  return solution;
}

SiteSolution NeighbourLists::evaluateExactly(const Items& sites) const {
  Matrix<double> lowestCosts(clientCount(), 1);
  return assignClients(sites, lowestCosts);
}

}  // namespace exemplars::kmedoids
