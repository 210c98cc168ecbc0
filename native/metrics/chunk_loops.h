// The vector loops behind Chunk: folds along wide rows, and the transposition of narrow ones.
#pragma once

#include "core/kernel.h"
#include "metrics/chunk.h"
#include "metrics/definition.h"

namespace exemplars::chunk_loops {

using V = Simd<double>;

// Independent sums that hide the latency of an addition.
inline constexpr int kUnrollCount = 4;

// A fold of each coordinate with the same coordinate of `point`.
template <class Fold>
struct FoldAgainstPoint : Fold {
  const double* point;

  template <class Load>
  V operator()(V total, V x, const Load& load) const {
    return Fold::accumulate(total, x, load(point));
  }
};

struct CentredSquares : metrics::Definition {
  const double *origin, *residue;

  template <class Load>
  V operator()(V total, V x, const Load& load) const {
    return metrics::SquaredL2Kernel::accumulate(total, x - load(origin), load(residue));
  }
};

struct CentredDot : metrics::Definition {
  const double *origin, *direction;

  template <class Load>
  V operator()(V total, V x, const Load& load) const {
    return mulAdd(x - load(origin), load(direction), total);
  }
};

struct SquaredLength : metrics::Definition {
  template <class Load>
  V operator()(V total, V x, const Load&) const {
    return mulAdd(x, x, total);
  }
};

// The mask of a vector's last `count` lanes.
inline V getTailMask(Index count) {
  constexpr double kFromEnd[] = {7, 6, 5, 4, 3, 2, 1, 0};
  return V::load(std::end(kFromEnd) - V::kLanes) < V::broadcast(count);
}

// The rows to prefetch, in the order of their addresses, one value for each value that is folded.
struct Lookahead {
  const char* address;
  Index valueBytes;
};

template <class T, class Fold>
void foldWide(const T* values, const double* scales, Index rows, Index width, const Fold& fold,
              Lookahead lookahead, double* out) {
  const Index vectorEnd = width / V::kLanes * V::kLanes;
  const V tail = getTailMask(width - vectorEnd);
  for (Index first = 0; first < rows; first += kUnrollCount) {
    const T* row[kUnrollCount];
    V scale[kUnrollCount], total[kUnrollCount];
    EXEMPLARS_UNROLL for (int i = 0; i < kUnrollCount; ++i) {
      const Index index = std::min(first + i, rows - 1);
      row[i] = values + index * width;
      scale[i] = V::broadcast(scales[index]);
      total[i] = V::broadcast(0);
    }
    const auto step = [&](int i, Index position) {
      return fold(total[i], V::load(row[i] + position) * scale[i],
                  [position](const double* from) { return V::load(from + position); });
    };
    const char* prefetchAddress = lookahead.address + first * width * lookahead.valueBytes;
    for (Index position = 0; position < vectorEnd; position += V::kLanes) {
      prefetch<kUnrollCount * V::kLanes * sizeof(T)>(prefetchAddress);
      prefetchAddress += kUnrollCount * V::kLanes * lookahead.valueBytes;
      EXEMPLARS_UNROLL for (int i = 0; i < kUnrollCount; ++i) total[i] = step(i, position);
    }
    EXEMPLARS_UNROLL for (int i = 0; i < kUnrollCount; ++i) {
      if (vectorEnd < width) total[i] = select(tail, step(i, width - V::kLanes), total[i]);
      out[first + i] = Fold::reduce(total[i]);
    }
  }
}

template <class T>
void addWide(const T* values, const double* scales, Index rows, Index width, const double* origin,
             const double* factors, double* sum) {
  const auto add = [&]<int kVectors>(Index position, V mask) {
    V total[kVectors];
    EXEMPLARS_UNROLL for (int i = 0; i < kVectors; ++i) total[i] = V::broadcast(0);
    for (Index row = 0; row < rows; ++row) {
      EXEMPLARS_UNROLL for (int i = 0; i < kVectors; ++i) {
        const Index column = position + i * V::kLanes;
        const V x = V::load(values + row * width + column) * V::broadcast(scales[row]);
        total[i] = mulAdd(x - V::load(origin + column), V::broadcast(factors[row]), total[i]);
      }
    }
    EXEMPLARS_UNROLL for (int i = 0; i < kVectors; ++i) {
      double* to = sum + position + i * V::kLanes;
      (V::load(to) + select(mask, total[i], V::broadcast(0))).store(to);
    }
  };
  const V every = getTailMask(V::kLanes);
  Index position = 0;
  for (; position + kUnrollCount * V::kLanes <= width; position += kUnrollCount * V::kLanes) {
    add.template operator()<kUnrollCount>(position, every);
  }
  for (; position + V::kLanes <= width; position += V::kLanes)
    add.template operator()<1>(position, every);
  if (position < width)
    add.template operator()<1>(width - V::kLanes, getTailMask(width - position));
}

// A width known at compile time lets the compiler do this with shuffles.
template <class T, class Width>
void transpose(const T* __restrict values, Index rows, Width width, double scale,
               double (*__restrict columns)[kChunkRows]) {
  constexpr Index kStep = 32;
  const auto copy = [&](Index first, auto count) {
    for (Index row = 0; row < count; ++row) {
      for (Index j = 0; j < width; ++j)
        columns[j][first + row] = values[(first + row) * width + j] * scale;
    }
  };
  Index first = 0;
  for (; first + kStep <= rows; first += kStep) {
    for (Index j = 0; j < width; ++j)
      prefetch<kStep>(values + (first + kChunkRows) * width + j * kStep);
    copy(first, std::integral_constant<Index, kStep>{});
  }
  copy(first, rows - first);
}

}  // namespace exemplars::chunk_loops
