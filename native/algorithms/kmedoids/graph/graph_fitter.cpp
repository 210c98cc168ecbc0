#include "algorithms/kmedoids/graph_fitter.h"

#include "algorithms/graph/medoid.h"
#include "algorithms/kmedoids/graph/graph_search.h"
#include "spaces/graph/graph_space.h"

namespace exemplars::kmedoids {

GraphFitter::GraphFitter(const Space& space, const Settings& settings)
    : space_(1.0 * space.size() * space.size() > settings.tuning.maxExhaustiveItemPairs
                 ? dynamic_cast<const graph::GraphSpace*>(&space)
                 : nullptr),
      settings_(settings) {}

GraphFitter::~GraphFitter() = default;

std::optional<Fit> GraphFitter::fit(Context& context, Index k, const Items& init, Random& random) {
  if (!space_) return std::nullopt;
  if (k == 1) {
    const double* weights = space_->traits().weights;
    const Query query{.candidates = settings_.candidates, .seed = random.bits()};
    const Medoids result = graph::findMedoids(
        context, space_->graph(), space_->direction(),
        {weights, weights ? static_cast<std::size_t>(space_->size()) : 0}, query, {});
    return Fit{{result.top[0].index}, {"medoid"}};
  }
  // In a small world nothing is local, and contraction leaves most of the graph.
  if (settings_.algorithm != Algorithm::kSwaps || graph::isSmallWorld(*space_->graph(), {})) {
    return std::nullopt;
  }
  const LocalSweeps& sweeps = prepareSweeps(context);
  return searchGraph(context, *problem_, sweeps, settings_, k, init, random);
}

std::optional<Score> GraphFitter::computeLabels(Context& context, const Items& medoids, Labels out,
                                                bool needsSilhouette) {
  if (!space_) return std::nullopt;
  if (space_->legs().size() == 1) {
    const graph::Adjacency& arcs = *space_->legs()[0].forward;
    const graph::Forest forest(context, arcs, medoids);
    const std::vector<double> second = needsSilhouette
                                           ? forest.computeSecondDistances(context, arcs, medoids)
                                           : std::vector<double>{};
    return scoreLabels(*space_, std::ssize(medoids), forest.labels, forest.distances, second, out);
  }
  // A round trip is no path from one source, so no single search finds the nearest medoid.
  if (graph::isSmallWorld(*space_->graph(), {})) return std::nullopt;
  const NodeAssignment assignment = prepareSweeps(context).assign(context, medoids);
  return scoreLabels(*space_, std::ssize(medoids), assignment.labels, assignment.nearest,
                     assignment.second, out);
}

const LocalSweeps& GraphFitter::prepareSweeps(Context& context) {
  if (sweeps_) return *sweeps_;
  problem_ = std::make_unique<GraphProblem>(context, *space_->graph(), space_->legs(),
                                            space_->traits().weights, settings_.candidates);
  sweeps_ = LocalSweeps::create(context, *problem_);
  return *sweeps_;
}

}  // namespace exemplars::kmedoids
