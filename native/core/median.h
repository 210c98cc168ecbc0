#pragma once

#include <algorithm>
#include <cmath>

#include "core/types.h"

namespace exemplars {

// The upper median of the values that are not NaN, or 0 if there are none.
inline double median(Array<double> values) {
  const auto end =
      std::remove_if(values.begin(), values.end(), [](double x) { return std::isnan(x); });
  const auto middle = values.begin() + (end - values.begin()) / 2;
  std::nth_element(values.begin(), middle, end);
  return middle == end ? 0 : *middle;
}

}  // namespace exemplars
