#include "algorithms/archetypes/pipeline.h"

#include "algorithms/archetypes/robust.h"
#include "core/subtask_context.h"
#include "core/summary.h"

namespace exemplars::archetypes {
namespace {

// The choice of k ignores the outliers of this many archetypes, whatever the range is.
constexpr Index kScreeningK = 6;

// The rows of a data set in memory, with the weights of some set to 0.
class InlierView {
 public:
  InlierView(Context& context, const Dataset& data, const std::vector<Source>& outliers) {
    if (outliers.empty()) return;
    Points points = *data.inMemory();
    context.reserveMemory(8.0 * points.rows, "the weights of a robust fit");
    weights_.resize(points.rows);
    for (Index i = 0; i < points.rows; ++i) weights_[i] = points.weight(i);
    for (const Source& outlier : outliers) weights_[outlier.index] = 0;
    points.weights = weights_.data();
    inliers_.emplace(points);
  }

  const Dataset& getOr(const Dataset& data) const { return inliers_ ? *inliers_ : data; }

 private:
  std::vector<double> weights_;
  std::optional<MemoryDataset> inliers_;
};

void addOutliers(const Problem& problem, const std::vector<Source>& outliers, Analysis& analysis) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  const Summary summary = summarize(context, data);
  analysis.outliers = getIndices(outliers);
  analysis.sumOfSquares = summary.weight * (summary.variance / scaler.deviation.square()).sum();
  WorkingSet::Members members = outliers;
  for (Source& member : members) member.weight /= scaler.weight;
  for (const Fit& fit : analysis.model.fits) {
    for (const auto& sources : fit.sources) {
      for (const Source& source : sources) members.push_back({source.index, 0});
    }
  }
  const WorkingSet set = WorkingSet::loadMembers(problem, std::move(members));
  for (std::size_t index = 0; index < analysis.outlierRss.size(); ++index) {
    Fit fit = analysis.model.fits[index];
    set.mixSources(fit);
    const double rss =
        Loss(set).evaluate(context, fit.archetypes).rss * scaler.getSquaredUnit() * scaler.weight;
    if (!std::isfinite(rss + analysis.sumOfSquares)) {
      throw Error("ERR_OUT_OF_RANGE",
                  "points: the squared residuals of the outliers, of which the "
                  "first is row " +
                      formatNumber(outliers[0].index) +
                      ", do not fit in float64; remove those rows");
    }
    analysis.outlierRss[index] = rss;
  }
}

}  // namespace

Analysis analyze(Context& context, const Dataset& data, const FitOptions& options) {
  const bool hasRange = options.maxK > options.minK;
  const double total = 1.0 + hasRange + options.isRobust + (options.refitCount > 0);
  SubtaskContext stage(context), silent(context);
  double stageCount = 0;
  const auto startStage = [&]() -> Context& {
    stage.moveTo(stageCount++ / total, 1 / total);
    return stage;
  };

  Analysis analysis;
  std::vector<Source> outliers;
  analysis.choice.k = options.minK;
  if (hasRange) {
    if (options.isRobust)
      outliers = findOutliers(silent, data, std::min(kScreeningK, data.rows()), options);
    analysis.choice =
        chooseK(startStage(), InlierView(context, data, outliers).getOr(data), options);
  }
  if (options.isRobust) outliers = findOutliers(startStage(), data, analysis.choice.k, options);
  const InlierView view(context, data, outliers);
  const Dataset& inliers = view.getOr(data);
  const Model& model = analysis.model = fitModel(startStage(), inliers, analysis.choice.k, options);
  analysis.sumOfSquares = model.scaler.variance * model.scaler.weight;
  analysis.outlierRss.resize(model.curve.size());
  if (!outliers.empty())
    addOutliers({context, data, model.scaler, model.scaler, options.tuning}, outliers, analysis);
  analysis.profile = computeProfile(context, inliers, model, options);
  if (options.refitCount > 0)
    analysis.stability = computeStability(startStage(), inliers, model, options);
  return analysis;
}

}  // namespace exemplars::archetypes
