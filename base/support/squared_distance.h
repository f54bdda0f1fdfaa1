#pragma once

#include <cstddef>
#include <cstdint>

namespace bow {

inline uint32_t squared_distance(const uint8_t* a, const uint8_t* b, size_t dimension) {
  int32_t sum = 0;
  for (size_t i = 0; i < dimension; ++i) {
    const auto difference = static_cast<int16_t>(a[i] - b[i]);
    sum += difference * difference;
  }
  return static_cast<uint32_t>(sum);
}

}  // namespace bow
