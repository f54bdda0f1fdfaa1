#pragma once

#include "bow/base/monitor.h"
#include "bow/vocab/quantise/centroid_index.h"

namespace bow {

constexpr size_t kMaxWords = size_t{1} << 20;

struct KMeansOptions {
  size_t k = 0;
  size_t iterations = 10;
  uint64_t seed = 0;
};

struct Clustering {
  std::vector<uint8_t> centroids;
  Cells cells;
};

/// Lloyd's algorithm from random points, in integers: the result depends on neither threads nor CPU.
/// Past a few thousand centroids, a point looks for its nearest in the nearest coarse cells only.
Clustering kmeans(Vectors points, const KMeansOptions& options, const Monitor& monitor = {});

/// The nearest centroid of each point, found on all threads.
std::vector<uint32_t> assign(Vectors points, const Clustering& clustering);

uint32_t squared_distance(const uint8_t* a, const uint8_t* b, size_t dimension);

/// Writes the rounded mean of some points, of which there is at least one.
void mean_of(Vectors points, std::span<const uint32_t> members, uint8_t* mean);

}  // namespace bow
