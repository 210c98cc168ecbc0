#include "algorithms/archetypes/batch.h"

#include <array>
#include <utility>

#include "algorithms/archetypes/argmin.h"
#include "core/kernel.h"

namespace exemplars::archetypes {
namespace {

// Rows that are solved together: enough to fill the lanes in late rounds, and to stay in cache.
constexpr Index kBatchRows = 24 * kTileRows;
// Larger supports go to SimplexSolver.
constexpr int kMaxSupport = 12;
// So do the rows that are left after this many rounds, since the pivoting rule can cycle.
constexpr Index kMaxRounds = 12;
// Fractions of the archetypes' largest squared norm. A smaller pivot, slope or squared distance may
// be rounding error.
constexpr double kMinPivot = 1e-12, kMinSlope = 1e-14, kMinDistance = 1e-13;

// One value for each of the rows that are factorized together.
constexpr int kPackRows = 8;
using Pack = double[kPackRows];

#if defined(__GNUC__)
#define EXEMPLARS_UNROLL_ALL _Pragma("GCC unroll 12")
#else
#define EXEMPLARS_UNROLL_ALL
#endif

// With e_j = |z_j|²/2 - x·z_j and E_jl = |z_j - z_l|²/2, the squared distance from x to the mixture
// a is |x|² + 2·a·e - a·E·a, and half of its gradient is e - E·a.
struct Geometry {
  Matrix<double> halfDistances;  // E, in padded rows.
  Array<double> halfNorms;       // Its padding excludes the index from every minimum.
  double maxSquaredNorm;

  explicit Geometry(const Hull& hull)
      : halfDistances(Matrix<double>::Zero(hull.size(), padToLanes(hull.size()))),
        halfNorms(Array<double>::Constant(halfDistances.cols(), -kExcludedProduct)),
        maxSquaredNorm(hull.getMaxSquaredNorm()) {
    for (Index j = 0; j < hull.size(); ++j) {
      halfNorms[j] = hull.gram(j, j) / 2;
      for (Index l = 0; l < j; ++l)
        halfDistances(j, l) = halfDistances(l, j) = halfNorms[j] + halfNorms[l] - hull.gram(j, l);
    }
  }
};

struct Moments {
  double rss = 0;
  Matrix<double> rowSums;  // Σ w·a·xᵀ
  // For each pair of archetypes, in either order, Σ w·a_j·a_l and its term of the Hessian.
  Eigen::Array<double, 2, Eigen::Dynamic> couplings;

  void merge(const Moments& later) {
    rss += later.rss;
    rowSums += later.rowSums;
    couplings += later.couplings;
  }
};

// The nearest points in the affine hulls of kPackRows supports of one size.
template <int kSize>
struct AffinePack {
  Pack offsets[kSize];        // Input: e.
  Pack factor[kSize][kSize];  // Input: the strict lower triangle of E. L overwrites columns from 1.
  Pack shares[kSize], minPivot;
  Pack level;     // The value of e - E·a on the support.
  Pack distance;  // Squared, minus |x|².
  Pack leaving;   // The member with the most negative share, or kSize if all are positive.

  // The normal equations in the edges from member 0, by an LDLᵀ factorization.
  void solve() {
    for (Index lane = 0; lane < kPackRows; lane += kLanes) {
      const auto load = [&](const Pack& values) { return Lanes::load(values + lane); };
      Lanes inverses[kSize], scaled[kSize], weights[kSize], minimum = Lanes::broadcast(kInfinity);
      EXEMPLARS_UNROLL_ALL for (Index t = 1; t < kSize; ++t) {
        const Lanes edge = load(factor[t][0]);
        Lanes pivot = edge + edge, rightSide = edge + load(offsets[0]) - load(offsets[t]);
        EXEMPLARS_UNROLL_ALL for (Index u = 1; u < t; ++u) {
          Lanes entry = edge + load(factor[u][0]) - load(factor[t][u]);
          EXEMPLARS_UNROLL_ALL for (Index v = 1; v < u; ++v) entry =
              entry - scaled[v] * load(factor[u][v]);
          scaled[u] = entry;
          (entry * inverses[u]).store(factor[t][u] + lane);
          pivot = pivot - entry * (entry * inverses[u]);
          rightSide = rightSide - entry * weights[u];
        }
        minimum = min(minimum, pivot);
        inverses[t] = Lanes::broadcast(1) / pivot;
        weights[t] = rightSide * inverses[t];
      }
      minimum.store(minPivot + lane);

      weights[0] = Lanes::broadcast(1);
      Lanes slope = load(offsets[0]), meanOffset = Lanes::broadcast(0);
      Lanes minWeight = Lanes::broadcast(std::numeric_limits<double>::min());
      Lanes member = Lanes::broadcast(kSize);
      EXEMPLARS_UNROLL_ALL for (Index t = kSize - 1; t >= 0; --t) {
        const Lanes weight = weights[t];
        if (t > 0) {
          EXEMPLARS_UNROLL_ALL for (Index u = t - 1; u > 0; --u) weights[u] =
              weights[u] - load(factor[t][u]) * weight;
          weights[0] = weights[0] - weight;
          slope = slope - weight * load(factor[t][0]);
        }
        weight.store(shares[t] + lane);
        meanOffset = mulAdd(weight, load(offsets[t]), meanOffset);
        member = select(weight < minWeight, Lanes::broadcast(static_cast<double>(t)), member);
        minWeight = min(minWeight, weight);
      }
      slope.store(level + lane);
      (slope + meanOffset).store(distance + lane);
      member.store(leaving + lane);
    }
  }
};

// Rows of a batch. A conditional push has no branch to mispredict.
struct RowList {
  std::uint16_t rows[kBatchRows + kPackRows];
  Index size = 0;

  void push(Index row) { pushIf(true, row); }
  void pushIf(bool condition, Index row) {
    rows[size] = static_cast<std::uint16_t>(row);
    size += condition;
  }
  std::span<const std::uint16_t> view() const { return {rows, static_cast<std::size_t>(size)}; }
};

// Calls body.operator()<size>(), so that loops over a support are unrolled.
template <class Body>
void dispatchSize(Index size, const Body& body) {
  [&]<int... kIndices>(std::integer_sequence<int, kIndices...>) {
    ((size == kIndices + 1 ? body.template operator()<kIndices + 1>() : void()), ...);
  }(std::make_integer_sequence<int, kMaxSupport>{});
}

class Batch {
 public:
  Batch(Context& context, const WorkingSet& set, const Hull& hull, const Geometry& geometry,
        Mixtures& mixtures, Index first, Index count)
      : context_(context),
        set_(set),
        hull_(hull),
        geometry_(geometry),
        first_(first),
        count_(count),
        width_(padToLanes(hull.size())),
        maxSize_(std::min(hull.size(), set.columns + 1)),
        supportStride_(mixtures.supports.cols()),
        shareStride_(mixtures.shares.cols()),
        supports_(&mixtures.supports(first, 0)),
        shares_(&mixtures.shares(first, 0)),
        distances_(&mixtures.squaredDistances[first]),
        values_(count, width_) {}

  void addTo(Moments& moments) {
    queueRows();
    for (Index round = 0; round < kMaxRounds; ++round) {
      context_.throwIfCancelled();
      for (Index size = 1; size <= kMaxSupport; ++size) {
        if (queued_[size].size == 0) continue;
        dispatchSize(size, [&]<int kSize>() {
          solveAffine<kSize>();
          addEnteringPoints<kSize>();
        });
      }
    }
    solveRemainingRows();

    values_.setZero();
    for (Index size = 1; size <= kMaxSupport; ++size)
      dispatchSize(size, [&]<int kSize>() { addMixtures<kSize>(solved_[size], moments); });
    addMixtures<0>(solved_[0], moments);
    WorkingSet::forEachTile(context_, 0, count_, [&](Index row, Index count) {
      const Index stride = set_.rows.cols();
      double* sums = moments.rowSums.data();
      foldTile<MultiplyAdd>(
          Strided<double>{&values_(row, 0), 1, width_}, hull_.size(), &set_.rows(first_ + row, 0),
          stride, stride, count, [=](Index j, Index c, Lanes sum) {
            (Lanes::load(sums + j * stride + c) + sum).store(sums + j * stride + c);
          });
    });
  }

 private:
  Vertex& getSize(Index row) { return supports_[row * supportStride_]; }
  Vertex* getSupport(Index row) { return supports_ + row * supportStride_ + 1; }
  double* getShares(Index row) { return shares_ + row * shareStride_; }

  void queueRows() {
    WorkingSet::forEachTile(context_, 0, count_, [&](Index row, Index count) {
      const Index width = width_;
      const double* halfNorms = geometry_.halfNorms.data();
      double* values = &values_(row, 0);
      foldTile<MultiplyAdd>(Strided<double>{&set_.rows(first_ + row, 0), set_.rows.cols()}, count,
                            hull_.vectors.transposed.data(), width, width, set_.columns,
                            [=](Index i, Index j, Lanes product) {
                              (Lanes::load(halfNorms + j) - product).store(values + i * width + j);
                            });
    });
    for (Index row = 0; row < count_; ++row) {
      if (getSize(row) == 0) {
        const double* offsets = &values_(row, 0);
        const Minimum nearest =
            findMinimum(width_, [&](Index j) { return Lanes::load(offsets + j); });
        getSupport(row)[getSize(row)++] =
            static_cast<Vertex>(std::min(nearest.index, hull_.size() - 1));
      }
      const Index size = getSize(row);
      queued_[size <= kMaxSupport ? size : 0].push(row);
    }
  }

  // Empties queued_[kSize] into feasible_, or after removing a member into the previous queue.
  template <int kSize>
  void solveAffine() {
    RowList &queue = queued_[kSize], &smaller = queued_[kSize - 1];
    std::fill_n(queue.rows + queue.size, kPackRows, queue.rows[0]);
    feasible_.size = 0;
    const double minPivot = kMinPivot * geometry_.maxSquaredNorm;
    for (Index start = 0; start < queue.size; start += kPackRows) {
      const std::uint16_t* rows = queue.rows + start;
      AffinePack<kSize> pack;
      for (Index lane = 0; lane < kPackRows; ++lane) {
        const Vertex* support = getSupport(rows[lane]);
        const double* offsets = values_.data() + rows[lane] * width_;
        EXEMPLARS_UNROLL_ALL for (Index t = 0; t < kSize; ++t) {
          pack.offsets[t][lane] = offsets[support[t]];
          const double* halfDistances = geometry_.halfDistances.data() + support[t] * width_;
          EXEMPLARS_UNROLL_ALL for (Index u = 0; u < t; ++u) pack.factor[t][u][lane] =
              halfDistances[support[u]];
        }
      }
      pack.solve();
      const Index count = std::min<Index>(kPackRows, queue.size - start);
      for (Index lane = 0; lane < count; ++lane) {
        const Index row = rows[lane];
        if (!(pack.minPivot[lane] > minPivot)) {
          queued_[0].push(row);
          continue;
        }
        double* shares = getShares(row);
        for (Index t = 0; t < kSize; ++t) shares[t] = pack.shares[t][lane];
        levels_[row] = pack.level[lane];
        distances_[row] = pack.distance[lane];
        const Index leaving = static_cast<Index>(pack.leaving[lane]);
        const bool isFeasible = leaving == kSize;
        Vertex* support = getSupport(row);
        support[std::min<Index>(leaving, kSize - 1)] = support[kSize - 1];
        getSize(row) = static_cast<Vertex>(kSize - 1 + isFeasible);
        smaller.pushIf(!isFeasible, row);
        feasible_.pushIf(isFeasible, row);
      }
    }
    queue.size = 0;
  }

  // Moves each row of feasible_ to solved_, or after adding a member to the next queue.
  template <int kSize>
  void addEnteringPoints() {
    RowList &solved = solved_[kSize], &larger = queued_[kSize < kMaxSupport ? kSize + 1 : 0];
    if (kSize == maxSize_) {
      for (const Index row : feasible_.view()) solved.push(row);
      return;
    }
    const double minSlope = kMinSlope * geometry_.maxSquaredNorm;
    const double* halfDistances = geometry_.halfDistances.data();
    const Index width = width_, k = hull_.size();
    for (const Index row : feasible_.view()) {
      Vertex* support = getSupport(row);
      const double *offsets = values_.data() + row * width, *members[kSize];
      Lanes shares[kSize];
      for (Index t = 0; t < kSize; ++t) {
        members[t] = halfDistances + support[t] * width;
        shares[t] = Lanes::broadcast(getShares(row)[t]);
      }
      const Lanes threshold = Lanes::broadcast(levels_[row] - minSlope);
      const Minimum steepest = findMinimum(width, [&](Index j) {
        Lanes sum = threshold;
        for (Index t = 0; t < kSize; ++t) sum = mulAdd(shares[t], Lanes::load(members[t] + j), sum);
        return Lanes::load(offsets + j) - sum;
      });
      const bool hasEntering = (steepest.value < 0) & (steepest.index < k);
      support[kSize] = static_cast<Vertex>(steepest.index);
      getSize(row) = static_cast<Vertex>(kSize + hasEntering);
      larger.pushIf(hasEntering, row);
      solved.pushIf(!hasEntering, row);
    }
  }

  void solveRemainingRows() {
    SimplexSolver solver(context_);
    Array<double> products = Array<double>::Constant(hull_.gram.cols(), kExcludedProduct);
    for (const RowList& queue : queued_) {
      for (const Index row : queue.view()) {
        const double* offsets = &values_(row, 0);
        for (Index j = 0; j < hull_.size(); ++j) products[j] = geometry_.halfNorms[j] - offsets[j];
        solver.solve(hull_.getGram(), products.data(), {getSupport(row), getSize(row)});
        const Index size = std::min<Index>(solver.support().size(), maxSize_);
        const Vertex* support = solver.support().data();
        getSize(row) = static_cast<Vertex>(size);
        distances_[row] = offsets[support[0]];
        for (Index t = 0; t < size; ++t) {
          getSupport(row)[t] = support[t];
          getShares(row)[t] = solver.weights()[t];
          distances_[row] +=
              solver.weights()[t] *
              (offsets[support[t]] - geometry_.halfDistances(support[0], support[t]));
        }
        solved_[size <= kMaxSupport ? size : 0].push(row);
      }
    }
  }

  // Adds all but the row sums, and writes the weighted shares to values_. A kSize of 0 is any size.
  template <int kSize>
  void addMixtures(const RowList& rows, Moments& moments) {
    const double minDistance = kMinDistance * geometry_.maxSquaredNorm;
    const Index k = hull_.size();
    double rss = 0, *couplings = moments.couplings.data();
    for (const Index row : rows.view()) {
      const Index size = kSize > 0 ? kSize : getSize(row);
      const Vertex* support = getSupport(row);
      const double *shares = getShares(row), weight = set_.weights[first_ + row];
      const double distance = distances_[row] =
          std::max(set_.squaredNorms[first_ + row] + distances_[row], 0.0);
      rss += weight * distance;
      const Eigen::Array2d weights(
          weight, weight * getCurvature(size, set_.columns, distance > minDistance));
      double* weightedShares = values_.data() + row * width_;
      for (Index t = 0; t < size; ++t) {
        const Eigen::Array2d scaled = weights * shares[t];
        weightedShares[support[t]] = scaled[0];
        double* pairs = couplings + 2 * k * support[t];
        for (Index u = 0; u <= t; ++u)
          Eigen::Array2d::Map(pairs + 2 * support[u]) += scaled * shares[u];
      }
    }
    moments.rss += rss;
  }

  Context& context_;
  const WorkingSet& set_;
  const Hull& hull_;
  const Geometry& geometry_;
  const Index first_, count_, width_, maxSize_, supportStride_, shareStride_;
  Vertex* const supports_;
  double* const shares_;
  double* const distances_;  // Squared. They lack the term |x|² until addMixtures().

  Matrix<double> values_;      // For each row e, and at the end its weighted shares.
  double levels_[kBatchRows];  // The value of e - E·a on the support.
  // By the size of the support. Index 0 is for SimplexSolver, and for larger supports.
  std::array<RowList, kMaxSupport + 1> queued_, solved_;
  RowList feasible_;
};

}  // namespace

QuadraticModel evaluateInBatches(Context& context, const WorkingSet& set, const Hull& hull,
                                 Index rowCount, Mixtures& mixtures) {
  const Index k = hull.size();
  const Geometry geometry(hull);
  Moments moments = set.parallelReduce(context, rowCount, k, [&](Index begin, Index size) {
    Moments sums{0, Matrix<double>::Zero(k, set.rows.cols()), Eigen::Array2Xd::Zero(2, k * k)};
    const Index step = ceilDiv(size, ceilDiv(size, kBatchRows));
    for (Index first = begin; first < begin + size; first += step) {
      Batch(context, set, hull, geometry, mixtures, first, std::min(step, begin + size - first))
          .addTo(sums);
    }
    return sums;
  });

  QuadraticModel quadratic(hull);
  quadratic.rss = moments.rss;
  quadratic.negativeGradient = std::move(moments.rowSums);
  for (Index j = 0; j < k; ++j) {
    for (Index l = 0; l < k; ++l) {
      Eigen::Array2d sums = moments.couplings.col(j * k + l);
      if (l != j) sums += moments.couplings.col(l * k + j);
      quadratic.shares[j] += sums[0];
      quadratic.hessian(j, l) = sums[1];
      addScaled(&quadratic.negativeGradient(j, 0), -sums[0], &hull.vertices(l, 0), set.rows.cols());
    }
  }
  return quadratic;
}

}  // namespace exemplars::archetypes
