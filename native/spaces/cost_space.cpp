#include "spaces/cost_space.h"

#include <numeric>

#include "core/error.h"
#include "core/summary.h"

namespace exemplars {
namespace {

constexpr double kBytesPerCost = sizeof(double) + sizeof(std::int32_t);
// One task transposes this many columns, which share cache lines.
constexpr Index kSitesPerTask = 16;

Error createCostError(Index client, Index site, double cost) {
  return {getRangeErrorCode(cost), "points: row " + formatNumber(client) + ", column " +
                                       formatNumber(site) + " is " + formatNumber(cost) +
                                       "; expected a cost from 0 to " + formatNumber(kMaxValue) +
                                       ", or Infinity for an unreachable pair"};
}

void sortByClient(CostTable::SiteCosts& site) {
  if (std::ranges::adjacent_find(site.clients, std::greater_equal{}) == site.clients.end()) return;
  std::vector<std::pair<std::int32_t, double>> pairs;
  pairs.reserve(site.clients.size());
  for (std::size_t i = 0; i < site.clients.size(); ++i)
    pairs.emplace_back(site.clients[i], site.costs[i]);
  std::ranges::sort(pairs);
  site = {};
  for (const auto& [client, cost] : pairs) {
    if (!site.clients.empty() && site.clients.back() == client) continue;
    site.clients.push_back(client);
    site.costs.push_back(cost);
  }
}

}  // namespace

CostTable::CostTable(Context& context, const Points& matrix) : clientCount(matrix.rows) {
  context.reserveMemory(kBytesPerCost * matrix.rows * matrix.columns, "the table of costs");
  sites.resize(matrix.columns);
  context.parallelForRanges(matrix.columns, kSitesPerTask, [&](Index first, Index count) {
    for (SiteCosts& site : std::span(sites).subspan(first, count)) {
      site.clients.reserve(clientCount);
      site.costs.reserve(clientCount);
    }
    for (std::int32_t client = 0; client < clientCount; ++client) {
      context.throwIfCancelled();
      for (Index site = first; site < first + count; ++site) {
        const double cost = matrix.at(client, site);
        if (cost == kInfinity) continue;
        if (!(cost >= 0 && cost <= kMaxValue)) throw createCostError(client, site, cost);
        sites[site].clients.push_back(client);
        sites[site].costs.push_back(cost);
      }
    }
  });
}

CostTable::CostTable(Context& context, const Pairs& pairs)
    : clientCount(pairs.clientCount), sites(pairs.siteCount) {
  context.reserveMemory(2 * kBytesPerCost * pairs.costs.size(), "the table of costs");
  for (std::size_t i = 0; i < pairs.costs.size(); ++i) {
    context.throwIfCancelled();
    const std::int32_t site = pairs.sites[i], client = pairs.clients[i];
    if (site < 0 || site >= pairs.siteCount || client < 0 || client >= clientCount)
      throw Error("ERR_INTERNAL", "a pair's site or client is out of range");
    if (pairs.costs[i] == kInfinity) continue;
    sites[site].clients.push_back(client);
    sites[site].costs.push_back(pairs.costs[i]);
  }
  context.parallelFor(pairs.siteCount, [&](Index site, int) { sortByClient(sites[site]); });
}

double CostTable::getCost(Index site, Index client) const {
  const auto& [clients, costs] = sites[site];
  if (std::ssize(clients) == clientCount) return costs[client];
  const auto entry = std::ranges::lower_bound(clients, client);
  return entry != clients.end() && *entry == client ? costs[entry - clients.begin()] : kInfinity;
}

CostSpace::CostSpace(Context& context, CostTable table, const double* weights)
    : Space({table.clientCount + std::ssize(table.sites), weights,
             computeTotalWeight(weights, table.clientCount), false, false}),
      table_(std::move(table)),
      siteOf_(size()),
      clientOf_(size()) {
  const Index clientCount = table_.clientCount;
  std::iota(clientOf_.begin(), clientOf_.begin() + clientCount, 0);
  std::iota(siteOf_.begin() + clientCount, siteOf_.end(), 0);
  std::vector<double> minCosts(clientCount, kInfinity);
  for (std::int32_t site = 0; site < std::ssize(table_.sites); ++site) {
    context.throwIfCancelled();
    const auto& [clients, costs] = table_.sites[site];
    if (costs.empty()) continue;
    clientOf_[clientCount + site] = clients[std::ranges::min_element(costs) - costs.begin()];
    for (std::size_t i = 0; i < costs.size(); ++i) {
      if (costs[i] >= minCosts[clients[i]]) continue;
      minCosts[clients[i]] = costs[i];
      siteOf_[clients[i]] = site;
    }
  }
}

bool CostSpace::isComplete() const {
  return std::ranges::all_of(table_.sites, [&](const CostTable::SiteCosts& site) {
    return std::ssize(site.clients) == table_.clientCount;
  });
}

double CostSpace::computeRow(Context&, Index from, double* out) const {
  const auto& [clients, costs] = table_.sites[siteOf_[from]];
  std::fill_n(out, table_.clientCount, kInfinity);
  for (std::size_t i = 0; i < costs.size(); ++i) out[clients[i]] = costs[i];
  for (Index to = table_.clientCount; to < size(); ++to) out[to] = out[clientOf_[to]];
  out[from] = 0;
  return computeWeightedMean(out);
}

double CostSpace::computeColumn(Context&, Index to, double* out) const {
  double* siteCosts = out + table_.clientCount;
  for (Index site = 0; site < std::ssize(table_.sites); ++site)
    siteCosts[site] = table_.getCost(site, clientOf_[to]);
  for (Index from = 0; from < table_.clientCount; ++from) out[from] = siteCosts[siteOf_[from]];
  out[to] = 0;
  return computeWeightedMean(out);
}

}  // namespace exemplars
