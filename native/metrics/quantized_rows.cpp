#include "metrics/quantized_rows.h"

#include <numeric>

#include "core/error.h"
#include "core/transpose.h"
#include "metrics/chunk.h"
#include "metrics/integer_kernel.h"

namespace exemplars {
namespace {

using Floats = Simd<float>;
using Words = Simd<Word>;

constexpr Index kWordLanes = Floats::kLanes;
constexpr int kStripVectors = QuantizedRows<std::int16_t>::kStripWidth / kWordLanes;
static_assert(PairTile::kSize % (kStripVectors * kWordLanes) == 0 &&
              PairTile::kSize % kKernelRows == 0);

// Coordinates that one task quantizes.
constexpr Index kQuantizedValuesPerTask = 1 << 15;
// These keep products of steps and of norms within the normal range of float32.
constexpr float kMaxScale = 0x1p50F, kMaxSquaredNorm = 1e30F;
// How many times larger than its worst-case error a squared distance must be.
constexpr double kMinErrorRatio = 200;

// By Cauchy–Schwarz, an inner product fits its accumulator if both norms are at most kMaxNorm.
template <class Element>
struct Format;

template <>
struct Format<std::int16_t> {
  static constexpr float kMaxCoordinate = 32767, kMaxNorm = 46340;

  static Words accumulate(Words total, Words a, Words b) { return addInt16Products(total, a, b); }
};

// Each half of a row has an int16 accumulator, and kMaxNorm applies to each. x86 multiplies signed
// by unsigned bytes, so the right operand has kBias added.
template <>
struct Format<std::int8_t> {
  static constexpr float kMaxCoordinate = 63, kMaxNorm = 181;
  static constexpr Word kBias = 64;

  static Words accumulate(Words total, Words a, Words b) { return addInt8Products(total, a, b); }
  static Word addBias(Word word) { return (word & 0x7f7f7f7f) ^ (kBias * 0x01010101); }
};

template <class Element>
constexpr Index kWordElements = sizeof(Word) / sizeof(Element);
template <class Element>
constexpr bool kIsByte = sizeof(Element) == 1;

// The points of these rows, minus the centre.
void loadCentred(const MetricTransform& transform, const Points& rows, Index first, float* out,
                 Index stride) {
  forEachChunk(transform, rows, first, [&](const Chunk& chunk) {
    for (Index row = 0; row < chunk.size(); ++row, out += stride)
      chunk.copyOffset(row, transform.centre.data(), 1, out);
  });
}

// The same for float32 rows, at several times the speed. Scaling by a power of two is exact, and
// the centre is split into two floats, so the error is relative to the result.
class Float32Loader {
 public:
  static bool supports(const MetricTransform& transform, DType dtype) {
    return dtype != DType::kFloat64 && transform.metric->mapping == PointMapping::kScale &&
           std::abs(std::ilogb(transform.scale)) < 100 && transform.centre.abs().maxCoeff() < 1e30;
  }

  explicit Float32Loader(const MetricTransform& transform)
      : scale_(static_cast<float>(transform.scale)),
        high_(transform.centre.cast<float>()),
        low_((transform.centre - high_.cast<double>()).cast<float>()) {}

  void load(const Points& rows, float* out, Index stride) const {
    rows.visit([&](auto values) {
      for (Index row = 0; row < rows.rows; ++row, out += stride) {
        Array<float>::Map(out, rows.columns) =
            values.row(row).transpose().array().template cast<float>() * scale_ - high_ - low_;
      }
    });
  }

 private:
  float scale_;
  Array<float> high_, low_;
};

}  // namespace

template <class Element>
QuantizedRows<Element>::QuantizedRows(Context& context, const MetricTransform& transform,
                                      const Points& rows, Operands operands)
    : size_(rows.rows) {
  std::optional<Float32Loader> loader;
  if (Float32Loader::supports(transform, rows.dtype)) loader.emplace(transform);
  quantize(
      context, transform.dimensions,
      [&](Index first, Index count, float* out, Index stride) {
        const Points part = rows.slice(first, count);
        loader ? loader->load(part, out, stride) : loadCentred(transform, part, first, out, stride);
      },
      operands);
}

template <class Element>
QuantizedRows<Element>::QuantizedRows(Context& context, const QuantizedRows& all,
                                      std::span<const Index> indices, Operands operands)
    : size_(std::ssize(indices)), depth_(all.depth_) {
  allocate(context, operands);
  const Index step = roundUp(ceilDiv(kQuantizedValuesPerTask, depth_), PairTile::kSize);
  context.parallelForRanges(size_, step, [&](Index begin, Index length) {
    for (Index row = begin; row < begin + length; ++row) {
      const Index index = indices[row];
      std::copy_n(&all.words_(index, 0), depth_, &words_(row, 0));
      biasOffsets_[row] = all.biasOffsets_[index];
      steps_[row] = all.steps_[index];
      quantizedSquares_[row] = all.quantizedSquares_[index];
      squaredNorms_[row] = all.squaredNorms_[index];
      residuals_[row] = all.residuals_[index];
    }
    if (operands == Operands::kLeft) return;
    for (Index first = begin; first < begin + length; first += kStripWidth) transposeStrip(first);
  });
}

template <class Element>
void QuantizedRows<Element>::allocate(Context& context, Operands operands) {
  const Index paddedSize = roundUp(size_, std::lcm(kStripWidth, Index{kKernelRows}));
  const Index stripWords = operands == Operands::kBoth ? paddedSize * depth_ : 0;
  context.reserveMemory(1.0 * sizeof(Word) * (paddedSize * depth_ + stripWords),
                        "a quantized copy of the points");
  words_.resize(paddedSize, depth_);
  words_.bottomRows(paddedSize - size_).setZero();
  strips_.resize(stripWords);
  biasOffsets_.setZero(paddedSize);
  steps_.setZero(paddedSize);
  quantizedSquares_.setZero(paddedSize);
  squaredNorms_.resize(size_);
  residuals_.resize(size_);
}

template <class Element>
void QuantizedRows<Element>::transposeStrip(Index first) {
  const std::span strip(&strips_[first * depth_], kStripWidth * depth_);
  copyTransposed(&words_(first, 0), depth_, kStripWidth, depth_, strip.data(), kStripWidth);
  if constexpr (kIsByte<Element>) {
    for (Word& word : strip) word = Format<Element>::addBias(word);
  }
}

template <class Element>
void QuantizedRows<Element>::quantize(Context& context, Index dimensions, Loader load,
                                      Operands operands) {
  depth_ = roundUp(dimensions, 2 * kWordLanes) / kWordElements<Element>;
  allocate(context, operands);
  const Index stride = depth_ * kWordElements<Element>;
  const Index step = roundUp(ceilDiv(kQuantizedValuesPerTask, stride), kStripWidth);
  context.parallelForRanges(size_, step, [&](Index begin, Index length) {
    Matrix<float> buffer(std::min(kStripWidth, length), stride);
    buffer.rightCols(stride - dimensions).setZero();
    for (Index first = begin; first < begin + length; first += kStripWidth) {
      const Index count = std::min(kStripWidth, size_ - first);
      load(first, count, buffer.data(), stride);
      for (Index i = 0; i < count; ++i) quantizeRow(first + i, &buffer(i, 0));
      if (operands == Operands::kBoth) transposeStrip(first);
    }
  });
}

template <class Element>
void QuantizedRows<Element>::restoreNorms() {
  for (Index row = 0; row < size_; ++row) {
    const double norm = std::sqrt(squaredNorms_[row]),
                 quantizedNorm = std::sqrt(quantizedSquares_[row]);
    if (quantizedNorm == 0) continue;
    steps_[row] *= static_cast<float>(norm / quantizedNorm);
    quantizedSquares_[row] = static_cast<float>(squaredNorms_[row]);
    residuals_[row] += std::abs(norm - quantizedNorm);
  }
}

// Word j packs the coordinates j, j + depth, …, which needs no shuffles. Overwrites `values`.
template <class Element>
void QuantizedRows<Element>::quantizeRow(Index row, float* values) {
  constexpr Index kParts = kWordElements<Element>;
  const Index depth = depth_, halfLength = depth * kParts / 2;
  const Floats zero = Floats::broadcast(0);
  const auto forEachVector = [&](const auto& visit) {
    for (Index j = 0; j < halfLength; j += kWordLanes) {
      visit(0, values + j);
      visit(1, values + halfLength + j);
    }
  };

  Floats squares[] = {zero, zero}, maxima[] = {zero, zero};
  forEachVector([&](int half, const float* address) {
    const Floats x = Floats::load(address);
    squares[half] = mulAdd(x, x, squares[half]);
    maxima[half] = max(maxima[half], abs(x));
  });
  const float lowSquares = squares[0].sum(), highSquares = squares[1].sum();
  const float squaredNorm = lowSquares + highSquares;
  if (!(squaredNorm <= kMaxSquaredNorm)) throw createInputChangedError();

  // Rounding moves each coordinate by up to 1/2, and the float32 sums have errors of their own.
  const float termCount = static_cast<float>(kIsByte<Element> ? halfLength : 2 * halfLength);
  const float maxNorm = 0.998F * Format<Element>::kMaxNorm - std::sqrt(termCount) / 2;
  const float norm = std::sqrt(kIsByte<Element> ? std::max(lowSquares, highSquares) : squaredNorm);
  float step = std::max({1 / kMaxScale, norm / maxNorm,
                         max(maxima[0], maxima[1]).reduceMax() / Format<Element>::kMaxCoordinate});
  // Rounds up to a power of two.
  if (!kIsByte<Element>)
    step = std::bit_cast<float>((std::bit_cast<Word>(step) + 0x7fffff) & 0x7f800000);

  // Adding 1.5·2²³ rounds to the nearest integer.
  const Floats scale = Floats::broadcast(1 / step), rounder = Floats::broadcast(0x1.8p23F);
  Floats errors[] = {zero, zero};
  forEachVector([&](int half, float* address) {
    const Floats scaled = Floats::load(address) * scale, rounded = scaled + rounder - rounder;
    errors[half] = mulAdd(scaled - rounded, scaled - rounded, errors[half]);
    rounded.store(address);
  });

  Word* __restrict words = &words_(row, 0);
  std::int32_t integerSquares = 0, lowSum = 0, highSum = 0;
  for (Index j = 0; j < depth; ++j) {
    Word word = 0;
    EXEMPLARS_UNROLL for (Index part = 0; part < kParts; ++part) {
      const auto coordinate = static_cast<std::int32_t>(values[part * depth + j]);
      word |= (static_cast<Word>(coordinate) & (~Word{0} >> (32 - 32 / kParts)))
              << (32 / kParts * part);
      integerSquares += coordinate * coordinate;
      lowSum += 2 * part < kParts ? coordinate : 0;
      highSum += 2 * part < kParts ? 0 : coordinate;
    }
    words[j] = word;
  }
  if constexpr (kIsByte<Element>) {
    constexpr Word kBias = Format<Element>::kBias;
    biasOffsets_[row] = (-lowSum * kBias & 0xffff) | (-highSum * kBias << 16);
  }
  steps_[row] = step;
  quantizedSquares_[row] = static_cast<float>(integerSquares) * (step * step);
  squaredNorms_[row] = squaredNorm;
  // The other terms cover the rounding to float32 and of the scale, and underflow.
  residuals_[row] = 1.01 * step * std::sqrt((errors[0] + errors[1]).sum()) +
                    0x1p-21 * std::sqrt(squaredNorm) + 1e-30;
}

template <class Element>
void QuantizedRows<Element>::computeTile(Context& context, PairQuantity quantity,
                                         const QuantizedRows& columns, const PairTile& tile,
                                         float* out, Index stride) const {
  const Strided<Word> left{&words_(tile.firstRow, 0), depth_};
  for (Index offset = 0; offset < tile.columnCount; offset += kStripWidth) {
    context.throwIfCancelled();
    const Index first = tile.firstColumn + offset;
    const Index width = std::min(kStripWidth, tile.columnCount - offset);
    auto finish = [quantity, stride, output = out + offset,
                   biasOffsets = &biasOffsets_[tile.firstRow], rowSteps = &steps_[tile.firstRow],
                   columnSteps = &columns.steps_[first],
                   rowSquares = &quantizedSquares_[tile.firstRow],
                   columnSquares = &columns.quantizedSquares_[first]](Index i, Index j,
                                                                      Words total) {
      if (kIsByte<Element>) total = sumHalves(total, Words::broadcast(biasOffsets[i]));
      Floats value =
          total.toFloat() * (Floats::broadcast(rowSteps[i]) * Floats::load(columnSteps + j));
      if (quantity != PairQuantity::kInnerProduct) {
        const Floats squares = Floats::broadcast(rowSquares[i]) + Floats::load(columnSquares + j);
        value = max(mulAdd(value, Floats::broadcast(-2), squares), Floats::broadcast(0));
        if (quantity == PairQuantity::kDistance) value = sqrt(value);
      }
      value.store(output + i * stride + j);
    };
    const Index height = tile.isDiagonal() ? offset + width : tile.rowCount;
    const auto foldStrip = [&]<int kVectors>() {
      for (Index row = 0; row < height; row += kKernelRows) {
        foldRegisters<Format<Element>, kKernelRows, kVectors>(
            left, &columns.strips_[first * depth_], kStripWidth, depth_, row, 0, finish);
      }
    };
    width > kWordLanes ? foldStrip.template operator()<kStripVectors>()
                       : foldStrip.template operator()<1>();
    if (!tile.isDiagonal()) continue;
    copyTransposed(out + offset, stride, offset, width, out + offset * stride, stride);
    for (Index i = offset; quantity != PairQuantity::kInnerProduct && i < height; ++i)
      out[i * stride + i] = 0;
  }
}

template <class Element>
void QuantizedRows<Element>::forEachTile(Context& context, PairQuantity quantity,
                                         FunctionRef<void(const PairTile&)> visit) const {
  constexpr Index kSize = PairTile::kSize;
  const Index blockCount = ceilDiv(size_, kSize);
  context.parallelFor(blockCount * (blockCount + 1) / 2, [&](Index task, int) {
    const auto column = static_cast<Index>((std::sqrt(8.0 * task + 1) - 1) / 2);
    const Index firstRow = (task - column * (column + 1) / 2) * kSize, firstColumn = column * kSize;
    alignas(64) float values[kSize * kSize];
    const PairTile tile{firstRow, std::min(kSize, size_ - firstRow), firstColumn,
                        std::min(kSize, size_ - firstColumn), values};
    computeTile(context, quantity, *this, tile, values);
    visit(tile);
  });
}

template <class Element>
void QuantizedRows<Element>::forEachTile(Context& context, PairQuantity quantity,
                                         const QuantizedRows& columns,
                                         FunctionRef<void(const PairTile&)> visit) const {
  constexpr Index kSize = PairTile::kSize;
  const Index blockCount = ceilDiv(columns.size_, kSize);
  context.parallelFor(ceilDiv(size_, kSize) * blockCount, [&](Index task, int) {
    const Index firstRow = task / blockCount * kSize, firstColumn = task % blockCount * kSize;
    alignas(64) float values[kSize * kSize];
    const PairTile tile{firstRow,    std::min(kSize, size_ - firstRow),
                        firstColumn, std::min(kSize, columns.size_ - firstColumn),
                        values,      false};
    computeTile(context, quantity, columns, tile, values);
    visit(tile);
  });
}

template <class Element>
void QuantizedRows<Element>::addRow(Index row, float factor, std::span<float> sum) const {
  const Word* words = &words_.coeffRef(row, 0);
  const float scale = factor * steps_[row];
  for (Index first = 0, shift = 0; first < std::ssize(sum);
       first += depth_, shift += 8 * sizeof(Element)) {
    const Index count = std::min(depth_, std::ssize(sum) - first);
    for (Index j = 0; j < count; ++j)
      sum[first + j] += scale * static_cast<Element>(words[j] >> static_cast<int>(shift));
  }
}

template <class Element>
void QuantizedRows<Element>::fillMatrix(Context& context, PairQuantity quantity, float* out,
                                        Index stride) const {
  forEachTile(context, quantity, [&](const PairTile& tile) {
    for (Index i = 0; i < tile.rowCount; ++i)
      std::copy_n(tile.row(i), tile.columnCount,
                  out + (tile.firstRow + i) * stride + tile.firstColumn);
    if (tile.isDiagonal()) return;
    copyTransposed(tile.values, PairTile::kSize, tile.rowCount, tile.columnCount,
                   out + tile.firstColumn * stride + tile.firstRow, stride);
  });
}

template <class Element>
Matrix<float> QuantizedRows<Element>::computeMatrix(Context& context, PairQuantity quantity) const {
  context.reserveMemory(1.0 * sizeof(float) * size_ * size_, "a matrix of all pairs");
  Matrix<float> matrix(size_, size_);
  fillMatrix(context, quantity, matrix.data(), size_);
  return matrix;
}

// In float32, |a|² + |b|² − 2a·b is off by less than 9·2⁻²⁴·(|a|² + |b|²), and so its root by less
// than 7.4·10⁻⁴·(|a| + |b|).
template <class Element>
Array<double> QuantizedRows<Element>::computeDistanceErrors() const {
  return residuals_ + 7.4e-4 * quantizedSquares_.head(size_).template cast<double>().sqrt();
}

template <class Element>
bool QuantizedRows<Element>::resolves(PairQuantity quantity, double distance) const {
  const double squared = quantity == PairQuantity::kDistance ? distance * distance : distance;
  return squared * size_ > kMinErrorRatio * computeDistanceErrors().square().sum();
}

template class QuantizedRows<std::int16_t>;
template class QuantizedRows<std::int8_t>;

}  // namespace exemplars
