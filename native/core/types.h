// The array types that every family shares. Rows are samples, so matrices are row-major.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <limits>
#include <vector>

namespace exemplars {

using Index = Eigen::Index;
using Bytes = std::vector<std::uint8_t>;

template <class T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
template <class T>
using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;
template <class T>
using Array = Eigen::Array<T, Eigen::Dynamic, 1>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr Index ceilDiv(Index count, Index step) { return (count + step - 1) / step; }
constexpr Index roundUp(Index count, Index step) { return ceilDiv(count, step) * step; }

}  // namespace exemplars
