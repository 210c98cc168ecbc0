#include "algorithms/medoid/expansion.h"

#include "algorithms/medoid/gram.h"

namespace exemplars {
namespace {

void addNarrowGram(const Chunk& chunk, const Array<double>& centre, const PerRow& factors,
                   Matrix<float>& gram) {
  for (Index i = 0; i < centre.size(); ++i) {
    const PerRow scaled = (chunk.column(i) - centre[i]) * factors;
    for (Index j = i; j < centre.size(); ++j) {
      gram(i, j) += static_cast<float>((scaled * (chunk.column(j) - centre[j])).sum());
    }
  }
}

}  // namespace

void Moments::merge(const Moments& other) {
  energy += other.energy, coincidentWeight += other.coincidentWeight;
  m0 += other.m0, m2 += other.m2, m4 += other.m4;
  squaredResidual += other.squaredResidual;
  descent += other.descent, m1 += other.m1, m3 += other.m3;
  for (Index i = 0; i < gram.rows(); ++i) {
    gram.row(i).tail(gram.cols() - i) += other.gram.row(i).tail(gram.cols() - i);
  }
}

Moments MomentPass::operator()(const Block& block) const {
  const Index dimensions = transform.dimensions, stride = getGramStride(dimensions);
  Moments sums;
  sums.descent = sums.m1 = sums.m3 = Array<double>::Zero(dimensions);
  sums.gram.setZero(dimensions, stride);
  Matrix<float> batch;
  Index batchedCount = 0;
  const auto flush = [&] {
    sums.squaredResidual +=
        addOuterProducts(block.context, batch, std::exchange(batchedCount, 0), sums.gram);
  };

  forEachChunk(transform, block, [&](const Chunk& chunk) {
    const PerRow weights = chunk.weights() * (1 / transform.totalWeight);
    const PerRow squares = chunk.computeSquares(centre.data());
    const PerRow radii = computeSqrt(squares), softened = squares + softening * softening;
    const PerRow masses = weights / (softened * computeSqrt(softened)),
                 secondMasses = masses * squares;
    PerRow inverseRadii = weights / radii;
    if (radii.minCoeff() == 0) {
      sums.coincidentWeight += (radii == 0).select(weights, 0).sum();
      inverseRadii = (radii == 0).select(0, inverseRadii);
    }
    sums.energy += (weights * radii).sum();
    sums.m2 += secondMasses.sum();
    chunk.addOffsets(centre.data(), inverseRadii.data(), sums.descent.data());
    if (dimensions >= kMinMomentDimensions) {
      sums.m0 += masses.sum();
      sums.m4 += (secondMasses * squares).sum();
      chunk.addOffsets(centre.data(), masses.data(), sums.m1.data());
      chunk.addOffsets(centre.data(), secondMasses.data(), sums.m3.data());
    }

    if (chunk.isNarrow()) return addNarrowGram(chunk, centre, masses * softening, sums.gram);
    if (batch.size() == 0) batch.resize(std::min(kOuterProductBatch, block.rows), stride);
    const PerRow factors = computeSqrt(masses * softening);
    for (Index row = 0; row < chunk.size(); ++row) {
      chunk.copyOffset(row, centre.data(), factors[row], &batch(batchedCount++, 0));
      if (batchedCount == kOuterProductBatch) flush();
    }
  });
  if (batchedCount > 0) flush();
  return sums;
}

Expansion Expansion::create(Context& context, const Dataset& data, const MetricTransform& transform,
                            Array<double> centre, double softening) {
  const Index dimensions = transform.dimensions;
  // Each block makes and merges a d×d matrix, so it needs many rows to amortize that.
  const Index rowsPerBlock =
      dimensions > kMaxNarrowDimensions
          ? kOuterProductBatch * std::max<Index>(3, ceilDiv(3 * dimensions, kOuterProductBatch))
          : 8192;
  context.reserveMemory(8.0 * dimensions * dimensions * context.threads(),
                        "the matrix of second moments");
  Moments moments = data.run(context, MomentPass{transform, centre, softening, rowsPerBlock});

  // Every float32 operation that contributes to a form adds at most 2⁻²⁴ of the trace.
  const double operationCount = kGramBatch + 2.0 * rowsPerBlock / kGramBatch +
                                2.0 * data.rows() / rowsPerBlock + 2 * dimensions + 32;
  const double trace =
      std::pow(std::sqrt(moments.m2) + std::sqrt(moments.squaredResidual / softening), 2);
  const double error = std::expm1(operationCount * 0x1p-24) * trace + 1e-25 / softening;
  const double maxForm = dimensions > kMaxNarrowDimensions
                             ? boundEigenvalues(context, moments.gram) / softening
                             : trace;
  // Fold M into the triangular U with uᵀUu = uᵀMu.
  for (Index i = 0; i < dimensions; ++i) {
    auto row = moments.gram.row(i);
    row.head(i).setZero();
    row.tail(row.size() - i - 1) *= 2;
  }
  return {std::move(centre), softening, std::move(moments), error, maxForm};
}

Expansion::Terms Expansion::computeTerms(const Chunk& chunk) const {
  Terms terms{chunk.computeSquares(centre.data())};
  terms.descents = chunk.computeDots(centre.data(), moments.descent.data());
  if (centre.size() >= kMinMomentDimensions) {
    terms.m1 = chunk.computeDots(centre.data(), moments.m1.data());
    terms.m3 = chunk.computeDots(centre.data(), moments.m3.data());
  }
  return terms;
}

PerRow Expansion::computeNarrowForms(const Chunk& chunk, const Terms& terms) const {
  PerRow sum = PerRow::Zero(chunk.size());
  for (Index i = 0; i < centre.size(); ++i) {
    double row[kMaxNarrowDimensions];
    for (Index j = 0; j < centre.size(); ++j) row[j] = moments.gram(i, j) / softening;
    sum += chunk.computeDots(centre.data(), row) * (chunk.column(i) - centre[i]);
  }
  return sum / (terms.squares + std::numeric_limits<double>::min());
}

PerRow Expansion::computeBounds(const Terms& terms, const PerRow& forms) const {
  const auto& [energy, coincidentWeight, m0, m2, m4, descent, m1, m3, gram, squaredResidual] =
      moments;
  const double s2 = softening * softening;
  const PerRow& d2 = terms.squares;
  PerRow maxForms = forms + formError;
  // With M = ZᵀZ, and Z quantized to Q, |Z·u| ≤ |Q·u| + |Z − Q|.
  if (squaredResidual > 0)
    maxForms = (computeSqrt(maxForms.max(0.0)) + std::sqrt(squaredResidual / softening)).square();
  const PerRow quadratic = maxForms * d2;

  const PerRow curvature = (m2 * d2 - quadratic).max(0.0) / computeSqrt(d2 * (4 / (3 * s2)) + 4);
  PerRow result = (1 - kBoundSlack) * (energy + curvature) - terms.descents -
                  kBoundSlack * terms.descents.abs();
  if (coincidentWeight > 0) result += (1 - kBoundSlack) * coincidentWeight * computeSqrt(d2);
  if (centre.size() < kMinMomentDimensions) return result;

  // Both sums of the moment bound are polynomials in δ, whose negative terms are no larger than
  // four times these positive ones.
  const PerRow firstEven = (m2 + s2 * m0) * d2 + (m4 + s2 * m2);
  const PerRow secondEven = (m0 * d2 + 2 * m2) * d2 + m4;
  const PerRow first = ((1 - kBoundSlack) * firstEven - 2 * (terms.m3 + s2 * terms.m1)).max(0.0);
  const PerRow second =
      (1 + 8 * kBoundSlack) * secondEven + 4 * (quadratic - d2 * terms.m1 - terms.m3);
  return result.max(first * computeSqrt(first / (second + std::numeric_limits<double>::min())));
}

}  // namespace exemplars
