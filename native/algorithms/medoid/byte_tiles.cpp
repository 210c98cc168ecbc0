// Lower bounds for the maximum norm from coordinates quantized to bytes.
#include "algorithms/medoid/tiles.h"
#include "metrics/panel.h"

namespace exemplars {
namespace {

using Byte = std::uint8_t;

// Candidates in one strip, and rows in one task: together they stay in the L2 cache.
constexpr Index kStripWidth = 256, kTaskRows = 256;
// Coordinates folded between a load and a store of the running maxima.
constexpr Index kDepthStep = 8;
// The bytes of the candidates that one pass over the rows bounds.
constexpr Index kPassBytes = 1 << 19;

// Each row's cells, padded with zeros to a multiple of kDepthStep.
Matrix<Byte> quantize(const MetricTransform& transform, const Points& rows, double cellSize) {
  const Sources<double> sources(transform, rows);
  Matrix<Byte> cells = Matrix<Byte>::Zero(rows.rows, roundUp(transform.dimensions, kDepthStep));
  for (Index row = 0; row < rows.rows; ++row) {
    const double* point = &sources.points(row, 0);
    Byte* __restrict output = &cells(row, 0);
    for (Index j = 0; j < sources.points.cols(); ++j) {
      output[j] =
          static_cast<Byte>(std::min(255.0, std::max(0.0, point[j] * (1 / cellSize) + 128)));
    }
  }
  return cells;
}

// Adds weight·(the distance, in cells) between one row and each candidate of a strip.
void addDistances(const Byte* __restrict row, const Byte* __restrict strip, Index depth,
                  float weight, float* __restrict sums) {
  alignas(64) Byte maxima[kStripWidth] = {};
  for (Index first = 0; first < depth; first += kDepthStep) {
    for (Index i = 0; i < kStripWidth; ++i) {
      Byte maximum = maxima[i];
      EXEMPLARS_UNROLL for (Index j = 0; j < kDepthStep; ++j) {
        const Byte a = row[first + j], b = strip[(first + j) * kStripWidth + i];
        const Byte high = a > b ? a : b, low = a > b ? b : a, difference = high - low;
        maximum = maximum > difference ? maximum : difference;
      }
      maxima[i] = maximum;
    }
  }
  for (Index i = 0; i < kStripWidth; ++i) sums[i] += weight * maxima[i];
}

}  // namespace

void raiseBoundsByByteTiles(Context& context, const Points& rows, const MetricTransform& transform,
                            double radius, std::span<Candidate> candidates) {
  const double cellSize = radius / 128;
  const Index depth = roundUp(transform.dimensions, kDepthStep), count = candidates.size();
  const Index step = roundUp(ceilDiv(kPassBytes, depth), 8 * kStripWidth);
  for (Index first = 0; first < count; first += step) {
    context.reportProgress("tiles", 1.0 * first / count);
    const auto part = candidates.subspan(first, std::min(step, count - first));
    std::vector<Matrix<Byte>> strips(ceilDiv(part.size(), kStripWidth));
    context.parallelForRanges(part.size(), kStripWidth, [&](Index start, Index size) {
      const Sample sample =
          MemoryDataset(rows).gather(context, getIndices(part.subspan(start, size)));
      strips[start / kStripWidth].setZero(depth, kStripWidth).leftCols(size) =
          quantize(transform, sample.points(), cellSize).transpose();
    });

    const auto total = context.parallelReduce(ceilDiv(rows.rows, kTaskRows), [&](Index task, int) {
      const Points block =
          rows.slice(task * kTaskRows, std::min(kTaskRows, rows.rows - task * kTaskRows));
      const Matrix<Byte> cells = quantize(transform, block, cellSize);
      TilePass::Result result{Array<double>(strips.size() * kStripWidth)};
      for (Index i = 0; i < std::ssize(strips); ++i) {
        context.throwIfCancelled();
        Eigen::Array<float, kStripWidth, 1> sums = Eigen::Array<float, kStripWidth, 1>::Zero();
        for (Index row = 0; row < block.rows; ++row) {
          const float weight = static_cast<float>(block.weight(row) / transform.totalWeight);
          addDistances(&cells(row, 0), strips[i].data(), depth, weight, sums.data());
        }
        result.energies.segment(i * kStripWidth, kStripWidth) = sums.cast<double>();
      }
      return result;
    });
    // Points whose cells are g apart are more than g − 1 cells apart. The float sums of kTaskRows
    // terms below 256 are off by less than 0.01.
    for (Index i = 0; i < std::ssize(part); ++i) {
      part[i].bound = std::max(part[i].bound, (total.energies[i] - 1.01) * cellSize);
    }
  }
}

}  // namespace exemplars
