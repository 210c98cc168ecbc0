#include "algorithms/archetypes/descent.h"

#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "algorithms/archetypes/faces.h"
#include "core/kernel.h"

namespace exemplars::archetypes {
namespace {

// With this damping a step provably descends, so a failure is due to rounding error.
constexpr double kMaxDamping = 200;
// A relative change in the RSS below this is rounding error.
constexpr double kRssTolerance = 1e-13;

// The iterate that both methods update.
struct State {
  Context& context;
  const ArchetypeTuning& tuning;
  Faces& faces;
  Fit& fit;
  QuadraticModel& quadratic;
};

// out += factor·hessian·displacement
void addProduct(Context& context, const Matrix<double>& hessian, const Matrix<double>& displacement,
                double factor, Matrix<double>& out) {
  for (Index first = 0; first < displacement.rows(); first += kKernelRows) {
    context.throwIfCancelled();
    foldTile<MultiplyAdd>(
        Strided<double>{&hessian(first, 0), hessian.cols()},
        std::min<Index>(kKernelRows, displacement.rows() - first), displacement.data(),
        displacement.cols(), displacement.cols(), displacement.rows(),
        [&](Index row, Index column, Lanes product) {
          double* target = &out(first + row, column);
          mulAdd(Lanes::broadcast(factor), product, Lanes::load(target)).store(target);
        });
  }
}

// Nesterov's method on any objective, with B steps instead of gradient steps.
class AcceleratedDescent : State {
 public:
  AcceleratedDescent(const State& state, double minDamping)
      : State(state), minDamping_(minDamping) {}

  // Returns whether the step was accepted.
  bool step(bool findRows, FunctionRef<QuadraticModel(const Matrix<double>&)> evaluate) {
    Matrix<double> negativeGradient = quadratic.negativeGradient;
    if (acceptedSteps_ > 0) {
      // The gradient at the extrapolated point, as the model at the current archetypes represents
      // it.
      const double momentum = tuning.momentum * acceptedSteps_ / (acceptedSteps_ + 2.0);
      negativeGradient += momentum * (quadratic.negativeGradient - lastGradient_);
      addProduct(context, quadratic.hessian, lastStep_, momentum * damping_, negativeGradient);
    }
    next_ = fit;
    faces.step(next_, negativeGradient / damping_, quadratic.hessian, findRows);
    QuadraticModel trial = evaluate(next_.archetypes);
    if (!(trial.rss < quadratic.rss)) {
      hasConverged_ = damping_ > kMaxDamping ||
                      (acceptedSteps_ == 0 &&
                       trial.rss - quadratic.rss <= kRssTolerance * std::abs(quadratic.rss));
      damping_ *= tuning.dampingGrowth;
      acceptedSteps_ = 0;
      return false;
    }
    lastStep_ = next_.archetypes - fit.archetypes;
    lastGradient_ = std::exchange(quadratic, std::move(trial)).negativeGradient;
    std::swap(fit, next_);
    damping_ = std::max(damping_ * tuning.dampingDecay, minDamping_);
    ++acceptedSteps_;
    return true;
  }

  bool hasConverged() const { return hasConverged_; }

 private:
  const double minDamping_;
  Fit next_;
  Matrix<double> lastStep_, lastGradient_;
  double damping_ = 1;
  Index acceptedSteps_ = 0;  // Since the last rejected step.
  bool hasConverged_ = false;
};

// Minimizes the damped model around `fit`, and returns the predicted decrease in RSS.
double minimizeModel(const State& state, const Curvature& curvature, double damping, Fit& fit) {
  const QuadraticModel& current = state.quadratic;
  const ArchetypeTuning& tuning = state.tuning;
  const Matrix<double> origin = fit.archetypes;
  QuadraticModel start = current;
  start.rss = 0;
  start.hessian = (1 + damping) * curvature.bound();
  const auto model = [&](const Matrix<double>& archetypes) {
    const Matrix<double> displacement = archetypes - origin;
    QuadraticModel predicted = start;
    curvature.apply(displacement, -1, predicted.negativeGradient);
    addProduct(state.context, curvature.bound(), displacement, -damping,
               predicted.negativeGradient);
    predicted.rss =
        -displacement.cwiseProduct(current.negativeGradient + predicted.negativeGradient).sum();
    return predicted;
  };
  QuadraticModel quadratic = start;
  AcceleratedDescent method({state.context, tuning, state.faces, fit, quadratic}, 1);
  const double steps = std::min(tuning.innerStepFactor / std::sqrt(damping), tuning.maxInnerSteps);
  double halfwayRss = 0;
  for (unsigned step = 1; step <= steps + 1 && !method.hasConverged(); ++step) {
    // Finding candidates costs as much as many steps, so only steps 1, 8 and 64 do it.
    method.step(std::has_single_bit(step) && std::countr_zero(step) % 3 == 0, model);
    if (!std::has_single_bit(step)) continue;
    if (step >= tuning.minInnerSteps && halfwayRss < tuning.innerGainFraction * quadratic.rss)
      break;
    halfwayRss = quadratic.rss;
  }
  return -quadratic.rss;
}

// Gauss-Newton steps, damped after Levenberg and Marquardt.
class GaussNewton : State {
 public:
  GaussNewton(const State& state, Loss& loss) : State(state), loss_(loss) {}

  bool step() {
    const Index phase = ++stepCount_ % tuning.extrapolationPeriod;
    if (phase == tuning.extrapolationPeriod / 2) checkpoint_ = fit.archetypes;
    if (phase == 0) extrapolate();
    if (!curvature_) curvature_.emplace(loss_.computeCurvature(context, fit.archetypes));
    Fit next = fit;
    const double predicted = minimizeModel(*this, *curvature_, damping_, next);
    QuadraticModel trial = loss_.evaluate(context, next.archetypes);
    const double gainRatio = (quadratic.rss - trial.rss) / predicted;
    if (!(trial.rss < quadratic.rss)) {
      hasConverged_ = !(predicted > kRssTolerance * quadratic.rss) || damping_ > kMaxDamping;
      damping_ *= tuning.dampingFactor;
      return false;
    }
    if (gainRatio > tuning.goodGainRatio)
      damping_ = std::max(damping_ / tuning.dampingFactor, tuning.minDamping);
    if (gainRatio < tuning.poorGainRatio) damping_ *= 2;
    fit = std::move(next);
    quadratic = std::move(trial);
    curvature_.reset();
    return true;
  }

  bool hasConverged() const { return hasConverged_; }

 private:
  // Along a dominant column the curvature is far below the minimum damping, so steps are tiny and
  // parallel. Repeats the displacement since the checkpoint, doubling it while the RSS decreases.
  void extrapolate() {
    const Matrix<double> identity = Matrix<double>::Identity(fit.size(), fit.size());
    for (Matrix<double> displacement = fit.archetypes - checkpoint_;; displacement *= 2) {
      Fit next = fit;
      faces.step(next, displacement, identity);
      const double rss = loss_.evaluate(context, next.archetypes).rss;
      if (!(quadratic.rss - rss > kRssTolerance * std::abs(quadratic.rss))) break;
      fit = std::move(next);
      quadratic.rss = rss;
    }
    quadratic = loss_.evaluate(context, fit.archetypes);
    curvature_.reset();
  }

  Loss& loss_;

  std::optional<Curvature> curvature_;
  Matrix<double> checkpoint_;
  Index stepCount_ = 0;
  double damping_ = tuning.initialDamping;
  bool hasConverged_ = false;
};

// Replaces each archetype by its heaviest source, if that lowers the RSS. Steps converge only
// linearly on a perfect fit, whose archetypes are rows.
void snapToRows(Context& context, Loss& loss, Fit& fit, QuadraticModel& quadratic) {
  Fit snapped = fit;
  for (Index j = 0; j < fit.size(); ++j) {
    const Source heaviest = std::ranges::max(fit.sources[j], {}, &Source::weight);
    loss.set().setArchetype(snapped, j, loss.set().findPosition(heaviest.index));
  }
  Loss snappedLoss = loss;
  QuadraticModel trial = snappedLoss.evaluate(context, snapped.archetypes);
  if (!(trial.rss < quadratic.rss)) return;
  loss = std::move(snappedLoss);
  fit = std::move(snapped);
  quadratic = std::move(trial);
}

}  // namespace

Solution descend(Context& context, Loss& loss, Fit fit, const Stopping& stopping,
                 const std::function<bool(const Fit&, double)>& shouldStop) {
  const ArchetypeTuning& tuning = *loss.set().tuning;
  const auto evaluate = [&](const Matrix<double>& archetypes) {
    return loss.evaluate(context, archetypes);
  };
  Faces faces(context, loss.set(), fit);
  QuadraticModel quadratic = evaluate(fit.archetypes);
  const State state{context, tuning, faces, fit, quadratic};
  AcceleratedDescent alternating(state, tuning.minStepDamping);
  GaussNewton newton(state, loss);
  const bool mayUseNewton = Curvature::isAffordable(fit.size(), loss.set().columns, tuning);

  std::vector<double> history{quadratic.rss};
  Index iterations = 0;
  bool isNewton = false;
  double nextSnapRss = tuning.firstSnapRss;
  bool converged = quadratic.rss <= kZeroRss;
  while (!converged && iterations < stopping.maxIterations) {
    ++iterations;
    faces.setExpectedRss(quadratic.rss);
    if (!(isNewton ? newton.step() : alternating.step(true, evaluate))) {
      converged = alternating.hasConverged() || newton.hasConverged();
      continue;
    }
    faces.pruneCandidates();
    if (quadratic.rss < nextSnapRss) {
      snapToRows(context, loss, fit, quadratic);
      nextSnapRss = quadratic.rss / tuning.snapInterval;
    }
    history.push_back(quadratic.rss);
    const Index window = isNewton ? tuning.newtonWindow : tuning.alternatingWindow;
    const double progress =
        std::ssize(history) > window ? history.end()[-1 - window] - quadratic.rss : kInfinity;
    converged = quadratic.rss <= kZeroRss || stopping.isNegligible(progress, quadratic.rss);
    if (quadratic.rss - stopping.cutoff > tuning.cutoffWindows * progress) break;
    if (shouldStop && shouldStop(fit, quadratic.rss)) break;
    if (mayUseNewton && !isNewton && !converged && iterations >= tuning.minAlternatingSteps &&
        std::ssize(history) > 4) {
      const double recent = history.end()[-3] - history.back(),
                   earlier = history.end()[-5] - history.end()[-3];
      isNewton = recent > tuning.stallRatio * earlier;
    }
  }
  return {std::move(fit),
          quadratic.rss,
          converged,
          quadratic.shares,
          iterations,
          isNewton,
          faces.usedCoordinateDescent(),
          faces.projectionResiduals()};
}

}  // namespace exemplars::archetypes
