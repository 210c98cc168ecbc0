#include "algorithms/archetypes/faces.h"

namespace exemplars::archetypes {
namespace {

// Adds step·(row - point) to `point`, for the step in [minStep, 1] that ends nearest to `target`.
// Returns the step.
double moveAlongLine(double* point, const double* row, const double* target, Index length,
                     double minStep) {
  Lanes slopes[2] = {Lanes::broadcast(0), Lanes::broadcast(0)}, squares[2] = {slopes[0], slopes[0]};
  const auto accumulate = [&](Index c, int part) {
    const Lanes origin = Lanes::load(point + c), direction = Lanes::load(row + c) - origin;
    slopes[part] = mulAdd(direction, Lanes::load(target + c) - origin, slopes[part]);
    squares[part] = mulAdd(direction, direction, squares[part]);
  };
  Index c = 0;
  for (; c + kLanes < length; c += 2 * kLanes) {
    accumulate(c, 0);
    accumulate(c + kLanes, 1);
  }
  if (c < length) accumulate(c, 0);
  const double optimum = (slopes[0] + slopes[1]).sum() / (squares[0] + squares[1]).sum();
  const double step = std::isfinite(optimum) ? std::clamp(optimum, minStep, 1.0) : 0;
  if (step == 0) return 0;
  for (c = 0; c < length; c += kLanes) {
    const Lanes origin = Lanes::load(point + c);
    mulAdd(Lanes::broadcast(step), Lanes::load(row + c) - origin, origin).store(point + c);
  }
  return step;
}

}  // namespace

Faces::Faces(Context& context, const WorkingSet& set, const Fit& fit)
    : context_(context),
      set_(set),
      faces_(fit.size()),
      projectionResiduals_(Matrix<double>::Zero(fit.size(), set.rows.cols())),
      solver_(context),
      qrSolver_(context, set.columns),
      isSource_(set.size()) {
  for (Index j = 0; j < fit.size(); ++j) {
    for (const Source& source : fit.sources[j]) {
      faces_[j].support.push_back(static_cast<Vertex>(faces_[j].candidates.size()));
      faces_[j].candidates.push_back(set.findPosition(source.index));
    }
  }
}

void Faces::step(Fit& fit, Matrix<double> negativeGradient, const Matrix<double>& hessian,
                 bool findRows) {
  sweep(fit, negativeGradient, hessian);
  if (!findRows) return;
  addExtremes(fit);
  sweep(fit, negativeGradient, hessian);
}

void Faces::projectTargets(Fit& fit, const Matrix<double>& targets) {
  const Matrix<double> identity = Matrix<double>::Identity(fit.size(), fit.size());
  for (double previousDistance = kInfinity;;) {
    step(fit, targets - fit.archetypes, identity);
    pruneCandidates();
    const double distance = projectionResiduals_.squaredNorm();
    if (!(distance < (1 - set_.tuning->projectionTolerance) * previousDistance)) return;
    previousDistance = distance;
  }
}

void Faces::sweep(Fit& fit, Matrix<double>& negativeGradient, const Matrix<double>& hessian) {
  const Index stride = negativeGradient.cols();
  Matrix<double> target(1, stride), displacement(1, stride);
  for (Index j = 0; j < fit.size(); ++j) {
    context_.throwIfCancelled();
    projectionResiduals_.row(j).setZero();
    if (!(hessian(j, j) > 0)) continue;  // No row uses it.
    displacement = fit.archetypes.row(j);
    target = displacement + negativeGradient.row(j) / hessian(j, j);
    if (usesCoordinateDescent(j, fit)) {
      approachTarget(j, target, fit);
    } else {
      project(j, target, fit);
    }
    displacement -= fit.archetypes.row(j);
    for (Index other = 0; other < fit.size(); ++other) {
      if (hessian(j, other) != 0)
        addScaled(&negativeGradient(other, 0), hessian(j, other), displacement.data(), stride);
    }
  }
}

void Faces::project(Index j, const Matrix<double>& target, Fit& fit) {
  Face& face = faces_[j];
  extendGram(face);
  const Index size = face.candidates.size(), stride = set_.rows.cols();
  products_.assign(padToGroups(size), kExcludedProduct);
  squaredNorms_.assign(padToGroups(size), 0);
  for (Index c = 0; c < size; ++c) {
    products_[c] = dot(&set_.rows(face.candidates[c], 0), target.data(), stride);
    squaredNorms_[c] = face.gram(c, c);
  }
  solver_.solve({face.gram.data(), squaredNorms_.data(), size, face.gram.cols()}, products_.data(),
                face.support);
  setMixture(j, solver_.support(), solver_.weights(), fit);
  auto residual = projectionResiduals_.row(j);
  residual = target - fit.archetypes.row(j);
  if (!(std::max(residual.squaredNorm(), expectedRss_) <
        kGramResolution * std::ranges::max(squaredNorms_))) {
    face.support.assign(solver_.support().begin(), solver_.support().end());
    return;
  }
  candidateRows_.clear();
  for (const Index position : face.candidates) candidateRows_.push_back(&set_.rows(position, 0));
  qrSolver_.solve(candidateRows_, target.data(), face.support);
  setMixture(j, qrSolver_.support(), qrSolver_.weights(), fit);
  residual = qrSolver_.residual();
  face.support.assign(qrSolver_.support().begin(), qrSolver_.support().end());
}

bool Faces::usesCoordinateDescent(Index j, const Fit& fit) const {
  const ArchetypeTuning& tuning = *set_.tuning;
  const Index size = fit.sources[j].size();
  return tuning.isDiffuse(set_.columns, expectedRss_) && size >= tuning.minCoordinateSources &&
         size <= std::min(2 * set_.columns, kMaxVertices / 2);
}

// One cycle of exact line searches, each on the line through the archetype and a candidate. Where
// rows are nearly orthogonal so are those lines, and a cycle nearly reaches the projection.
void Faces::approachTarget(Index j, const Matrix<double>& target, Fit& fit) {
  usedCoordinateDescent_ = true;
  Face& face = faces_[j];
  std::vector<Index> positions;
  Array<double> weights = Array<double>::Zero(fit.sources[j].size() + face.candidates.size());
  for (const auto& [index, weight] : fit.sources[j]) {
    weights[positions.size()] = weight;
    isSource_[positions.emplace_back(set_.findPosition(index))] = true;
  }
  for (const Index position : face.candidates) {
    if (!isSource_[position]) positions.push_back(position);
  }
  const Index size = positions.size();
  for (Index t = size - 1; t >= 0; --t) {  // New candidates first.
    context_.throwIfCancelled();
    // At this step the candidate's weight is 0.
    const double minStep = weights[t] < 1 ? -weights[t] / (1 - weights[t]) : -kInfinity;
    const double step = moveAlongLine(&fit.archetypes(j, 0), &set_.rows(positions[t], 0),
                                      target.data(), target.size(), std::max(minStep, -1.0));
    if (step == 0) continue;
    weights.head(size) *= 1 - step;
    weights[t] = step == minStep ? 0 : weights[t] + step;
  }

  fit.sources[j].clear();
  face.candidates.clear();
  face.support.clear();
  face.gramSize = 0;
  for (Index t = 0; t < size; ++t) {
    isSource_[positions[t]] = false;
    if (weights[t] <= 0) continue;
    fit.sources[j].push_back({set_.indices[positions[t]], weights[t]});
    face.support.push_back(static_cast<Vertex>(face.candidates.size()));
    face.candidates.push_back(positions[t]);
  }
  projectionResiduals_.row(j) = target - fit.archetypes.row(j);
}

// Sums relative to the first source, so that a value which all sources share is reproduced exactly.
void Faces::setMixture(Index j, std::span<const Vertex> support, std::span<const double> weights,
                       Fit& fit) const {
  const auto anchor = set_.rows.row(faces_[j].candidates[support[0]]);
  auto mixture = fit.archetypes.row(j);
  mixture.setZero();
  fit.sources[j].clear();
  for (Index t = 0; t < std::ssize(support); ++t) {
    const Index position = faces_[j].candidates[support[t]];
    fit.sources[j].push_back({set_.indices[position], weights[t]});
    if (t > 0) mixture += weights[t] * (set_.rows.row(position) - anchor);
  }
  mixture += anchor;
}

void Faces::addExtremes(const Fit& fit) {
  const ExtremeQuery query(
      fit.archetypes, projectionResiduals_, set_.columns,
      usedCoordinateDescent_ ? set_.tuning->coordinateCandidates : set_.tuning->newCandidates);
  const Extremes extremes =
      set_.parallelReduce(context_, set_.size(), fit.size(), [&](Index begin, Index size) {
        Extremes part(query);
        WorkingSet::forEachTile(context_, begin, size, [&](Index first, Index count) {
          part.scan(query, &set_.rows(first, 0), count, first, nullptr);
        });
        return part;
      });
  for (Index j = 0; j < fit.size(); ++j) {
    for (const Extremes::Row& row : extremes.rows()[j]) {
      std::vector<Index>& candidates = faces_[j].candidates;
      if (std::ranges::find(candidates, row.index) == candidates.end())
        candidates.push_back(row.index);
    }
  }
}

void Faces::extendGram(Face& face) const {
  const Index size = face.candidates.size();
  if (size > face.gram.rows()) {
    const Index capacity = padToGroups(size + size / 2 + kLanes);
    face.gram.conservativeResizeLike(Matrix<double>::Zero(capacity, capacity));
  }
  for (Index& last = face.gramSize; last < size; ++last) {
    context_.throwIfCancelled();
    for (Index c = 0; c <= last; ++c) {
      face.gram(c, last) = face.gram(last, c) =
          dot(&set_.rows(face.candidates[c], 0), &set_.rows(face.candidates[last], 0),
              set_.rows.cols());
    }
  }
}

void Faces::pruneCandidates() {
  for (Face& face : faces_) {
    const Index size = face.support.size();
    if (std::ssize(face.candidates) <= size + size / 2 + set_.tuning->spareCandidates) continue;
    extendGram(face);
    face.gramSize = size;
    const Matrix<double> gram = face.gram(face.support, face.support);
    face.gram.topLeftCorner(size, size) = gram;
    std::vector<Index> used;
    for (Vertex& vertex : face.support) {
      used.push_back(face.candidates[vertex]);
      vertex = static_cast<Vertex>(used.size() - 1);
    }
    face.candidates = std::move(used);
  }
}

}  // namespace exemplars::archetypes
