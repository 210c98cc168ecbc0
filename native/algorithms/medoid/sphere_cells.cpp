#include "algorithms/medoid/sphere_cells.h"

#include <numbers>

#include "algorithms/medoid/loops.h"
#include "core/error.h"
#include "core/kernel.h"
#include "metrics/dispatch.h"

namespace exemplars {
namespace {

using V = Simd<double>;

// Keeps every chord in an expansion below 1.6. There, the third derivative of f(|u|) along any unit
// vector is at most kSingularDerivative / |u|² + kRegularDerivative.
constexpr double kMaxRadius = 0.09, kSingularDerivative = 1.155, kRegularDerivative = 7.5;
// Smaller cells are rounding noise.
constexpr double kMinRadius = 1e-13;
// In sums of two radii. Between closer centroids, a bound that needs no remainder is tighter.
constexpr double kNearDistance = 2.3;

// The rows of a table with one column for each cell. Symmetric matrices are listed by kEntries.
enum Field { kCentroid = 0, kWeight = 3, kRadius, kScatter, kFieldCount = kScatter + 6 };
constexpr std::pair<int, int> kEntries[] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

// value + gradient·δ + δᵀ·hessian·δ / 2
struct Quadratic {
  double value;
  Eigen::Vector3d gradient{};
  Eigen::Matrix3d hessian{};
};

// A lower bound on an arc, where u joins two centroids and u + v joins two of their points:
// value + slope·(u·v) + (isotropic·|v|² + radial·(u·v)²) / 2
struct ArcBound {
  V value, slope, isotropic, radial;
};

// `squared` is |u|², `reach` bounds |v|, and `sign` is −1 where u ends at an antipode.
template <class M>
EIGEN_ALWAYS_INLINE ArcBound boundArc(V squared, V reach, V sign) {
  const auto constant = V::broadcast;
  const V zero = constant(0), one = constant(1), chord = sqrt(squared) + constant(1e-30);
  const V isNear = chord < constant(kNearDistance) * reach;
  const V derivative = one / sqrt(one - constant(0.25) * squared), inverse = one / chord;
  const V offset = constant(std::numbers::pi / 2) * (one - sign),
          slope = sign * derivative * inverse;
  const V clearance = chord - reach;
  const V thirdDerivative =
      constant(kSingularDerivative) / (clearance * clearance) + constant(kRegularDerivative);
  const V radial = (sign * constant(0.25) * chord * derivative * derivative * derivative - slope) *
                   inverse * inverse;
  // f(|u|) is convex, so its tangent bounds it from below at any distance.
  const ArcBound taylor{mulAdd(sign, M::finish(squared), offset), slope,
                        select(isNear, zero, slope - thirdDerivative * reach * constant(1.0 / 3)),
                        select(isNear, zero, radial)};

  // Near an antipode, f(r) ≤ (1 + R²/20)·(r² + τ²) / 2τ for r ≤ R ≤ 1 and any τ > 0.
  const V isNearAntipode = select(sign < zero, isNear, zero);
  const V tauSquared = mulAdd(reach * reach, constant(1.0 / 6), squared);
  const V factor =
      mulAdd((chord + reach) * (chord + reach), constant(-0.05), constant(-1)) / sqrt(tauSquared);
  return {select(isNearAntipode, mulAdd(constant(0.5) * factor, squared + tauSquared, offset),
                 taylor.value),
          select(isNearAntipode, factor, taylor.slope),
          select(isNearAntipode, factor, taylor.isotropic), taylor.radial};
}

// A lower bound on the energy at centroid + δ, for |δ| ≤ radius.
template <class M>
Quadratic boundEnergy(const Matrix<double>& table, const Eigen::Vector3d& centroid, double radius) {
  const V zero = V::broadcast(0);
  V value = zero, isotropic = zero, gradient[] = {zero, zero, zero};
  V hessian[] = {zero, zero, zero, zero, zero, zero};
  for (Index cell = 0; cell < table.cols(); cell += V::kLanes) {
    const auto load = [&](int field) { return V::load(&table(field, cell)); };
    V dot = zero, squared = zero, trace = zero, form = zero, u[3];
    for (int j = 0; j < 3; ++j) dot = mulAdd(V::broadcast(centroid[j]), load(kCentroid + j), dot);
    const V sign = select(dot < zero, V::broadcast(-1), V::broadcast(1)), weight = load(kWeight);
    for (int j = 0; j < 3; ++j) {
      u[j] = V::broadcast(centroid[j]) - sign * load(kCentroid + j);
      squared = mulAdd(u[j], u[j], squared);
      trace = trace + load(kScatter + j);
    }
    const ArcBound arc = boundArc<M>(squared, load(kRadius) + V::broadcast(radius + 1e-15), sign);
    EXEMPLARS_UNROLL for (int entry = 0; entry < 6; ++entry) {
      const V product = arc.radial * u[kEntries[entry].first] * u[kEntries[entry].second];
      hessian[entry] = mulAdd(weight, product, hessian[entry]);
      form = mulAdd(entry < 3 ? product : product + product, load(kScatter + entry), form);
    }
    for (int j = 0; j < 3; ++j) gradient[j] = mulAdd(weight * arc.slope, u[j], gradient[j]);
    isotropic = mulAdd(weight, arc.isotropic, isotropic);
    value =
        value + mulAdd(weight, arc.value, V::broadcast(0.5) * mulAdd(arc.isotropic, trace, form));
  }
  Quadratic result{value.sum()};
  for (int j = 0; j < 3; ++j) result.gradient[j] = gradient[j].sum();
  for (int entry = 0; entry < 6; ++entry) {
    const auto [i, j] = kEntries[entry];
    result.hessian(i, j) = result.hessian(j, i) =
        hessian[entry].sum() + (i == j ? isotropic.sum() : 0);
  }
  return result;
}

}  // namespace

SphereCells::SphereCells(Context& context, const MetricTransform& transform, const Points& rows)
    : context_(context), metric_(transform.metric) {
  context.reserveMemory((sizeof(Member) + 16.0) * rows.rows, "cells of the points");
  members_.reserve(rows.rows);
  forEachIndex(context, rows.rows, [&](Index row) {
    members_.push_back({{rows.at(row, 0), rows.at(row, 1), rows.at(row, 2)},
                        rows.weight(row) / transform.totalWeight,
                        row});
  });
  cells_.push_back(createCell(members_));
}

SphereCells::Cell SphereCells::createCell(std::span<Member> members) const {
  const Eigen::Vector3d origin = members[0].point;
  Eigen::Vector3d sum = Eigen::Vector3d::Zero(), low = origin, high = origin;
  double weight = 0, maxSquared = 0;
  forEachIndex(context_, members.size(), [&](Index i) {
    const Member& member = members[i];
    weight += member.weight;
    sum += member.weight * (member.point - origin);
    low = low.cwiseMin(member.point);
    high = high.cwiseMax(member.point);
  });
  const Eigen::Vector3d centroid = origin + sum / std::max(weight, 1e-200);
  Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
  forEachIndex(context_, members.size(), [&](Index i) {
    const Eigen::Vector3d offset = members[i].point - centroid;
    scatter.noalias() += members[i].weight * offset * offset.transpose();
    maxSquared = std::max(maxSquared, offset.squaredNorm());
  });
  return {members, weight, std::sqrt(maxSquared), centroid, low, high, scatter};
}

// Bisects the longest side, so that cells have similar radii at any density.
void SphereCells::split(const Cell& cell, double maxRadius, std::vector<Cell>& output) const {
  if (!(cell.radius > maxRadius)) return output.push_back(cell);
  Index axis = 0, lowCount = 0;
  (cell.high - cell.low).maxCoeff(&axis);
  const double middle = (cell.low[axis] + cell.high[axis]) / 2;
  // A partition without branches, which std::partition mispredicts.
  forEachIndex(context_, cell.members.size(), [&](Index i) {
    const bool isLow = cell.members[i].point[axis] < middle;
    std::swap(cell.members[i], cell.members[lowCount]);
    lowCount += isLow;
  });
  if (lowCount == 0 || lowCount == std::ssize(cell.members)) throw createInputChangedError();
  split(createCell(cell.members.first(lowCount)), maxRadius, output);
  split(createCell(cell.members.subspan(lowCount)), maxRadius, output);
}

bool SphereCells::refine() {
  const double radius = std::ranges::max(cells_, {}, &Cell::radius).radius;
  if (!(radius > kMinRadius)) return false;
  context_.reserveMemory(4.0 * sizeof(Cell) * std::min(8 * cells_.size(), members_.size()),
                         "cells of the points");
  std::vector<std::vector<Cell>> parts(cells_.size());
  context_.parallelFor(cells_.size(), [&](Index cell, int) {
    split(cells_[cell], std::min(radius / 2, kMaxRadius), parts[cell]);
  });
  cells_.clear();
  for (const std::vector<Cell>& part : parts) cells_.insert(cells_.end(), part.begin(), part.end());
  return true;
}

// The cells that hold a candidate.
std::vector<Index> SphereCells::findCells(std::span<const Candidate> candidates) const {
  std::vector<bool> isCandidate(members_.size());
  for (const Candidate& item : candidates) isCandidate[item.index] = true;
  std::vector<Index> cells;
  for (Index cell = 0; cell < std::ssize(cells_); ++cell) {
    context_.throwIfCancelled();
    if (std::ranges::any_of(cells_[cell].members, [&](const Member& member) -> bool {
          return isCandidate[member.index];
        }))
      cells.push_back(cell);
  }
  return cells;
}

double SphereCells::countPairs(std::span<const Candidate> candidates) const {
  return 1.0 * findCells(candidates).size() * cells_.size();
}

void SphereCells::raiseBounds(std::span<Candidate> candidates) const {
  Matrix<double> table = Matrix<double>::Zero(kFieldCount, roundUp(cells_.size(), V::kLanes));
  for (Index index = 0; index < std::ssize(cells_); ++index) {
    const Cell& cell = cells_[index];
    table.col(index).head<kScatter>() << cell.centroid, cell.weight, cell.radius;
    for (int entry = 0; entry < 6; ++entry)
      table(kScatter + entry, index) = cell.scatter(kEntries[entry].first, kEntries[entry].second);
  }
  const std::vector<Index> cells = findCells(candidates);
  Array<double> bounds(members_.size());
  context_.parallelFor(cells.size(), [&](Index task, int) {
    const Cell& cell = cells_[cells[task]];
    const Quadratic energy = visitMetric(metric_, [&]<class M>(M) -> Quadratic {
      if constexpr (M::kTraits.mapping == PointMapping::kSphere)
        return boundEnergy<M>(table, cell.centroid, cell.radius);
      throw Error("ERR_INTERNAL",
                  "sphere cells were requested for a metric that is not on the sphere");
    });
    for (const Member& member : cell.members) {
      const Eigen::Vector3d offset = member.point - cell.centroid;
      bounds[member.index] = (1 - kBoundSlack) * energy.value - kMinRadius +
                             offset.dot(energy.gradient + energy.hessian * offset / 2);
    }
  });
  for (Candidate& item : candidates) item.bound = std::max(item.bound, bounds[item.index]);
}

}  // namespace exemplars
