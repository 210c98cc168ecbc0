#include "algorithms/medoid/geometric_median.h"

#include <deque>

#include "algorithms/medoid/planes.h"

namespace exemplars {
namespace {

// A gradient norm counts as progress below this fraction of the lowest so far.
constexpr double kGradientDecrease = 0.99;
// Step lengths to try in one line search.
constexpr int kMaxTrials = 50;

struct Iterate {
  Vector<double> point;
  Vector<double> gradient;  // The least subgradient.
  double energy, inverseDistanceSum;
  Candidate nearest;
};

class InverseHessian {
 public:
  void update(const Iterate& start, const Iterate& end, Index historySize) {
    Step step{end.point - start.point, end.gradient - start.gradient, 0};
    step.curvature = step.displacement.dot(step.gradientChange);
    if (!(step.curvature > 1e-8 * step.displacement.norm() * step.gradientChange.norm())) return;
    steps_.push_front(std::move(step));
    if (std::ssize(steps_) > historySize) steps_.pop_back();
  }

  void reset() { steps_.clear(); }

  // Nocedal's two-loop recursion. With an empty history, this is Weiszfeld's step.
  Vector<double> computeDirection(const Iterate& current) const {
    Vector<double> direction = -current.gradient;
    if (!steps_.empty()) {
      // A coordinate whose step rounds to zero keeps its gradient, which would bias the others.
      const auto point = current.point.array();
      direction =
          (point + direction.array() / current.inverseDistanceSum == point).select(0, direction);
    }
    std::vector<double> alphas;
    for (const Step& step : steps_) {
      alphas.push_back(step.displacement.dot(direction) / step.curvature);
      direction -= alphas.back() * step.gradientChange;
    }
    direction /= current.inverseDistanceSum;
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step, alphas.pop_back()) {
      direction += (alphas.back() - step->gradientChange.dot(direction) / step->curvature) *
                   step->displacement;
    }
    return direction;
  }

 private:
  struct Step {
    Vector<double> displacement, gradientChange;
    double curvature;
  };
  std::deque<Step> steps_;  // Newest first.
};

class MedianSolver {
 public:
  MedianSolver(Context& context, const Dataset& data, Index maxPasses,
               const GeometricMedianTuning& tuning)
      : context_(context), data_(data), tuning_(tuning), maxPasses_(maxPasses) {}

  GeometricMedian run(double tolerance) {
    Iterate current = evaluate(transform_.centre);
    int stallCount = 0;
    for (int step = 0;
         current.gradient.norm() > tolerance && passCount_ < maxPasses_ && stallCount < 2; ++step) {
      context_.reportProgress("median", std::log(current.gradient.norm()) / std::log(tolerance));
      if ((step >= tuning_.smoothSteps || stallCount > 0) && tryNearestRow(current, tolerance)) {
        stallCount = 0;
        continue;
      }
      Iterate next = searchLine(current, inverseHessian_.computeDirection(current));
      // After one stall, retry with Weiszfeld's step. After two, only rounding error is left.
      const bool hasStalled = next.point == current.point || isRoundingNoise(next);
      stallCount = hasStalled && passCount_ < maxPasses_ ? stallCount + 1 : 0;
      stallCount > 0 ? inverseHessian_.reset()
                     : inverseHessian_.update(current, next, tuning_.historySize);
      current = std::move(next);
    }
    const bool hasConverged = stallCount == 2 || current.gradient.norm() <= tolerance;
    using enum TerminationReason;
    return {current.point / transform_.scale,
            transform_.unscale(current.energy),
            {"weiszfeldLbfgs", passCount_, hasConverged ? kConverged : kMaxIterations}};
  }

 private:
  bool tryNearestRow(Iterate& current, double tolerance) {
    if (std::exchange(lastTriedRow_, current.nearest.index) == current.nearest.index) return false;
    const Sample row = data_.gather(context_, {&lastTriedRow_, 1});
    Iterate next = evaluate(toPoints(transform_, row.points(), lastTriedRow_).row(0));
    if (next.gradient.norm() > tolerance && !isNoHigher(next, current)) return false;
    current = std::move(next);
    inverseHessian_.reset();
    return true;
  }

  // At a large offset the spacing of float64 keeps the gradient above the tolerance, and iterates
  // cycle among neighbouring values. Records the lowest energy and gradient norm so far.
  bool isRoundingNoise(const Iterate& iterate) {
    const double norm = iterate.gradient.norm();
    const double spacing = std::numeric_limits<double>::epsilon() * iterate.point.norm();
    const bool hasImproved =
        iterate.energy * (1 + 1e-15) < minEnergy_ || norm < kGradientDecrease * minGradientNorm_;
    minEnergy_ = std::min(minEnergy_, iterate.energy);
    minGradientNorm_ = std::min(minGradientNorm_, norm);
    return !hasImproved && norm <= spacing * iterate.inverseDistanceSum;
  }

  static bool isNoHigher(const Iterate& a, const Iterate& b) {
    return a.energy <= b.energy * (1 + 1e-15);
  }

  Iterate evaluate(Vector<double> point) {
    ++passCount_;
    const RowSums sums = data_.run(
        context_,
        DistanceRowPass{transform_, point.transpose(), DistanceRowPass::Output::kPlanesAndNearest});
    const double norm = sums.descents.norm();
    const double shrinkage =
        norm > sums.coincidentWeights[0] ? 1 - sums.coincidentWeights[0] / norm : 0;
    return {std::move(point), -shrinkage * sums.descents.row(0), sums.energies[0],
            sums.inverseDistanceSums[0], sums.nearest};
  }

  // Bisects on the slope, because near the median the energy changes by less than its rounding.
  Iterate searchLine(const Iterate& start, const Vector<double>& direction) {
    Iterate lowIterate = start;
    double low = 0, high = kInfinity, length = 1;
    for (int trial = 0; trial < kMaxTrials && passCount_ < maxPasses_; ++trial) {
      Vector<double> point = start.point + length * direction;
      if (point == lowIterate.point) {
        if (high < kInfinity) break;
        length *= 4;
        continue;
      }
      // Slopes follow the rounded step, since at a large offset some coordinates cannot change.
      const Vector<double> displacement = point - start.point;
      const double initialSlope = start.gradient.dot(displacement);
      Iterate next = evaluate(std::move(point));
      const double slope = next.gradient.dot(displacement);
      const bool isLower = slope <= 0 || isNoHigher(next, start);
      if (isLower && std::abs(slope) <= -tuning_.curvatureLimit * initialSlope) return next;
      if (slope < 0) {
        low = length, lowIterate = std::move(next);
      } else {
        high = length;
      }
      length = high < kInfinity ? (low + high) / 2 : 4 * length;
    }
    return lowIterate;
  }

  Context& context_;
  const Dataset& data_;
  const GeometricMedianTuning& tuning_;
  const MetricTransform transform_ =
      MetricTransform::fit(context_, data_, *Metric::find("euclidean"));
  Index maxPasses_, passCount_ = 0;
  InverseHessian inverseHessian_;
  Index lastTriedRow_ = -1;
  double minEnergy_ = kInfinity, minGradientNorm_ = kInfinity;
};

}  // namespace

GeometricMedian findGeometricMedian(Context& context, const Dataset& data, double tolerance,
                                    Index maxPasses, const GeometricMedianTuning& tuning) {
  return MedianSolver(context, data, maxPasses, tuning).run(tolerance);
}

}  // namespace exemplars
