#pragma once

#include <span>

#include "core/dtype.h"

namespace exemplars {

// A view of row-major rows and their weights. It owns nothing, and the caller
// may overwrite the values at any time: they must never steer an index or a loop unguarded.
struct Points {
  const void* data = nullptr;
  DType dtype = DType::kFloat64;
  Index rows = 0;
  Index columns = 0;
  const double* weights = nullptr;  // Null when every row weighs 1.

  template <class T>
  static Points of(const Matrix<T>& matrix, const double* weights = nullptr) {
    return {matrix.data(), kDTypeOf<T>, matrix.rows(), matrix.cols(), weights};
  }

  double weight(Index row) const { return weights ? weights[row] : 1; }

  Index rowBytes() const { return getRowBytes(dtype, columns); }

  Points slice(Index first, Index count) const {
    return {static_cast<const char*>(data) + first * rowBytes(), dtype, count, columns,
            weights ? weights + first : nullptr};
  }

  // These rows as float64 or float32. Encoded rows are written to `buffer`.
  Points decode(Vector<float>& buffer) const {
    if (!isEncoded(dtype)) return *this;
    if (buffer.size() < rows * columns) buffer.resize(rows * columns);
    decodeRows(dtype, data, rows, columns, buffer.data());
    return {buffer.data(), DType::kFloat32, rows, columns, weights};
  }

  // Calls visitor(values) with an Eigen::Map of double or float, valid during that call. Encoded
  // rows are decoded first, so visit a slice that fits in the cache, never a whole data set.
  template <class Visitor>
  decltype(auto) visit(const Visitor& visitor) const {
    if (dtype == DType::kFloat64) return visitor(as<double>());
    Vector<float> buffer;
    return visitor(decode(buffer).template as<float>());
  }

  // `dtype` must be that of T.
  template <class T>
  Eigen::Map<const Matrix<T>> as() const {
    return {static_cast<const T*>(data), rows, columns};
  }

  double at(Index row, Index column) const {
    if (isEncoded(dtype)) return decodeElement(dtype, slice(row, 1).data, column);
    return dtype == DType::kFloat64 ? as<double>()(row, column) : as<float>()(row, column);
  }
};

// Rows copied out of a data set.
struct Sample {
  Matrix<double> values;
  Vector<double> weights;  // One for each row.

  Points points() const { return Points::of(values, weights.data()); }
};

}  // namespace exemplars
