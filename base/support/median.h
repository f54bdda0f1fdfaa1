#pragma once

#include <algorithm>
#include <vector>

namespace bow {

/// Of an even number of values, the upper of the two in the middle. There must be at least one.
template <class T>
T median_of(std::vector<T> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace bow
