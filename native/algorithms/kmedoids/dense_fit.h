// k-medoids of wide rows in memory, on a dense matrix from integer inner products.
//
// With few rows the matrix holds every candidate. With more it is built by column generation: each
// round adds the rows nearest each cluster's centroid, which are the only good medoids in many
// dimensions, and searches again.
#pragma once

#include "algorithms/kmedoids/dense_search.h"
#include "algorithms/kmedoids/problem.h"
#include "metrics/quantized_rows.h"

namespace exemplars::kmedoids {

// The search on a matrix that holds every candidate. The fit's mean distance is in costs.
Fit fitAllColumns(Context& context, const DenseCosts& costs, const Settings& settings, Index k,
                  const Items& init, Random& random);

// Shared by the fits of every k and restart. It borrows its arguments.
template <class Element>
class DenseFitter {
 public:
  static bool isApplicable(const MetricTransform& transform, const Settings& settings,
                           Index rowCount, Index k);

  DenseFitter(Context& context, const MetricTransform& transform, const Points& rows,
              const Settings& settings);

  // Nothing if the clusters are too tight for the rounding of the rows or of the costs.
  std::optional<Fit> fit(Index k, const Items& init, Random& random);

 private:
  using Rows = QuantizedRows<Element>;

  void storeCosts(DenseCosts& costs, Index firstColumn, const PairTile& tile) const;
  void addColumns(DenseCosts& costs, Items items) const;
  const DenseCosts& getAllCosts();
  std::vector<Items> findClusters(DenseSearch& search, bool hasRivals, Random& random) const;
  Items findNearestCandidates(const std::vector<Items>& clusters, Index count) const;
  std::optional<Fit> fitByColumnGeneration(DenseCosts& costs, const Items& start,
                                           Random& random) const;

  Context& context_;
  const MetricTransform& transform_;
  const Points& rows_;
  const Settings& settings_;
  Items candidates_;
  Rows quantized_;
  std::vector<float> factors_;  // Each client's cost for a unit of distance.
  double minMeanCost_;          // Below it, rounding would decide swaps.
  std::optional<DenseCosts> allCosts_;
};

}  // namespace exemplars::kmedoids
