// Lower bounds on great-circle energies from cells of nearby points, after Barnes and Hut (1986).
//
// Where the points surround the centre of the sphere, as two antipodal clusters do, the curvature
// of the near points' distances cancels that of the far ones. Energies then differ by only 1/√N of
// the spread, and planes, which have no curvature, need over √N distance rows.
//
// For x in a cell with centroid a, and y in one with centroid c, the arc is f(|x − y|) with
// f(r) = 2·asin(r/2), and also π − f(|x + y|). Whichever has the shorter chord is expanded to
// second order about a ∓ c, less a bound on the remainder. Summed over y this needs only each
// cell's weight and covariance, and is a quadratic in x − a. For cells of radius h, its error is
// O(h³).
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/transform.h"

namespace exemplars {

class SphereCells {
 public:
  // `rows` are unit 3-vectors.
  SphereCells(Context& context, const MetricTransform& transform, const Points& rows);

  // Splits the cells to half their greatest radius. Returns false if each is already one point.
  bool refine();
  // The pairs of cells that raiseBounds() would evaluate.
  double countPairs(std::span<const Candidate> candidates) const;
  void raiseBounds(std::span<Candidate> candidates) const;

 private:
  struct Member {
    Eigen::Vector3d point;
    double weight;
    Index index;
  };

  struct Cell {
    std::span<Member> members;
    double weight = 0, radius = 0;
    Eigen::Vector3d centroid{}, low{}, high{};  // `low` and `high` are corners of its bounding box.
    Eigen::Matrix3d scatter{};                  // Σ w·(y − c)·(y − c)ᵀ
  };

  Cell createCell(std::span<Member> members) const;
  void split(const Cell& cell, double maxRadius, std::vector<Cell>& output) const;
  std::vector<Index> findCells(std::span<const Candidate> candidates) const;

  Context& context_;
  Metric metric_;
  std::vector<Member> members_;
  std::vector<Cell> cells_;
};

}  // namespace exemplars
