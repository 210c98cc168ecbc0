// The routes of k-medoids for a graph that is too large for a distance row from every medoid.
#pragma once

#include <memory>

#include "algorithms/kmedoids/labels.h"
#include "algorithms/kmedoids/problem.h"

namespace exemplars::graph {
class GraphSpace;
}

namespace exemplars::kmedoids {

class LocalSweeps;
struct GraphProblem;

// It borrows its arguments. The set-up runs on first use, and serves every k and restart.
class GraphFitter {
 public:
  GraphFitter(const Space& space, const Settings& settings);
  ~GraphFitter();

  // Each is empty where the routes for any space apply instead.
  std::optional<Fit> fit(Context& context, Index k, const Items& init, Random& random);
  std::optional<Score> computeLabels(Context& context, const Items& medoids, Labels out,
                                     bool needsSilhouette);

 private:
  const LocalSweeps& prepareSweeps(Context& context);

  const graph::GraphSpace* space_;  // Null unless the space is a large graph.
  const Settings& settings_;
  std::unique_ptr<GraphProblem> problem_;
  std::unique_ptr<LocalSweeps> sweeps_;
};

}  // namespace exemplars::kmedoids
