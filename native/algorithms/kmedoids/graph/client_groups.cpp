#include "algorithms/kmedoids/graph/client_groups.h"

#include "algorithms/kmedoids/sampling.h"

namespace exemplars::kmedoids {
namespace {

// Groups are the Voronoi cells of these nodes. Half follow the loss, which isolates outliers, and
// half are spread equally over the clusters.
Items drawGroupCentres(Context& context, const GraphProblem& problem, const CellNodes& cells,
                       const NodeAssignment& assignment, Index count, Random& random) {
  const auto k = static_cast<double>(assignment.medoids.size());
  std::vector<Node> clients;
  std::vector<double> masses;
  clients.reserve(problem.clientCount);
  masses.reserve(problem.clientCount);
  for (const std::vector<Node>& nodes : cells) {
    context.throwIfCancelled();
    for (const Node node : nodes) {
      const double weight = problem.weights[node];
      if (weight == 0) continue;
      clients.push_back(node);
      masses.push_back(weight * assignment.nearest[node] / assignment.loss +
                       weight / assignment.clusterWeights[assignment.labels[node]] / k);
    }
  }
  Items centres;
  drawSystematic(masses, count, random, [&](Index position, double) {
    if (centres.empty() || centres.back() != clients[position])
      centres.push_back(clients[position]);
  });
  return centres;
}

struct KeyedClient {
  std::uint64_t key;  // Equal within a group.
  std::int32_t position;

  bool operator<(const KeyedClient& other) const {
    return key != other.key ? key < other.key : position < other.position;
  }
};

void appendGroup(const GraphProblem& problem, const NodeAssignment& assignment,
                 const std::vector<Node>& nodes, std::span<const KeyedClient> clients,
                 CellGroups& cell) {
  // A share of 0 times an infinite distance would be NaN.
  constexpr double kMinShare = 1e-30;
  ClientGroup group{static_cast<std::int32_t>(clients.size()),
                    assignment.labels[nodes[clients[0].position]]};
  for (const KeyedClient& client : clients) group.weight += problem.weights[nodes[client.position]];
  for (const KeyedClient& client : clients) {
    const Node node = nodes[client.position];
    const double share = std::max(problem.weights[node] / group.weight, kMinShare);
    cell.members.push_back({client.position, share});
    group.nearest += share * assignment.nearest[node];
    group.reach += share * assignment.reach[node];
  }
  cell.maxReach = std::max(cell.maxReach, group.reach);
  cell.groups.push_back(group);
}

}  // namespace

std::vector<CellGroups> groupClients(Context& context, const GraphProblem& problem,
                                     const CellNodes& cells, const NodeAssignment& assignment,
                                     Index count, bool isAligned, Random& random) {
  Items centres;
  std::vector<std::int32_t> centreIndices;
  if (problem.clientCount > count) {
    centres = drawGroupCentres(context, problem, cells, assignment, count, random);
    centreIndices = problem.growForest(context, centres).labels;
  }
  // Sorting by cluster first puts groups with the same near candidates side by side.
  const auto getKey = [&](Node node) {
    const Index centre = centres.empty() ? node : centres[centreIndices[node]];
    const auto label = static_cast<std::uint64_t>(assignment.labels[isAligned ? node : centre]);
    return label << 32 | static_cast<std::uint64_t>(centre);
  };
  std::vector<CellGroups> result(cells.size());
  context.parallelFor(std::ssize(cells), [&](Index cell, int) {
    const std::vector<Node>& nodes = cells[cell];
    std::vector<KeyedClient> clients;
    for (std::int32_t position = 0; position < std::ssize(nodes); ++position) {
      if (problem.weights[nodes[position]] > 0)
        clients.push_back({getKey(nodes[position]), position});
    }
    std::sort(clients.begin(), clients.end());
    result[cell].members.reserve(clients.size());
    for (auto first = clients.begin(), last = first; first != clients.end(); first = last) {
      while (last != clients.end() && last->key == first->key) ++last;
      appendGroup(problem, assignment, nodes, {first, last}, result[cell]);
    }
  });
  return result;
}

}  // namespace exemplars::kmedoids
