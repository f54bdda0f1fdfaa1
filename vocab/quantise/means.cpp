#include "bow/vocab/quantise/means.h"

#include <algorithm>

namespace bow {

void mean_of(Vectors points, std::span<const uint32_t> members, uint8_t* mean) {
  constexpr size_t kBatch = 256;  // the sum of this many bytes fits in 16 bits
  constexpr size_t kLookAhead = 8;
  std::vector<uint64_t> sums(points.dimension, members.size() / 2);
  std::vector<uint16_t> batch(points.dimension);
  for (size_t m = 0; m < members.size(); ++m) {
    const uint8_t* ahead = points[members[std::min(m + kLookAhead, members.size() - 1)]];
    for (const int offset : {0, 64, 127}) __builtin_prefetch(ahead + offset);
    std::transform(batch.begin(), batch.end(), points[members[m]], batch.begin(), std::plus<>());
    if ((m + 1) % kBatch == 0 || m + 1 == members.size()) {
      std::transform(sums.begin(), sums.end(), batch.begin(), sums.begin(), std::plus<>());
      std::fill(batch.begin(), batch.end(), 0);
    }
  }
  for (size_t i = 0; i < points.dimension; ++i) mean[i] = static_cast<uint8_t>(sums[i] / members.size());
}

}  // namespace bow
