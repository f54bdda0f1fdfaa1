#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace bow {

/// The standard fixes this engine's output but not its distributions', so seeded code uses it bare.
using Random = std::mt19937_64;

/// A number for the name of a file, which no other process will choose too. It is never zero.
inline uint64_t random_id() {
  std::random_device device;
  return uint64_t{device()} << 32 | device() | 1;
}

/// An engine of its own for each part of a job, so that the parts can run in any order.
inline Random random_stream(uint64_t seed, uint64_t stream) {
  return Random(seed * 0x9e3779b97f4a7c15 + stream);
}

/// Up to `count` different numbers below `population`, in random order.
inline std::vector<uint32_t> draw(size_t count, size_t population, Random& random) {
  std::vector<uint32_t> all(population);
  std::iota(all.begin(), all.end(), 0);
  count = std::min(count, population);
  for (size_t i = 0; i < count; ++i) std::swap(all[i], all[i + random() % (population - i)]);
  all.resize(count);
  return all;
}

}  // namespace bow
