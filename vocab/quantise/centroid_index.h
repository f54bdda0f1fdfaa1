#pragma once

#include "bow/vocab/quantise/byte_matrix.h"

namespace bow {

/// Finds nearest centroids: among all of them, or among those of the nearest few cells.
class CentroidIndex {
 public:
  /// How many cells are searched for each point.
  static constexpr size_t kUsualProbes = 8;

  CentroidIndex() = default;
  CentroidIndex(Vectors centroids, const Cells& cells);

  /// `count` neighbours for each point, nearest first. If fewer are found, the rest have the id UINT32_MAX.
  std::vector<Neighbour> nearest(Vectors points, size_t count, size_t probes = kUsualProbes) const;

 private:
  ByteMatrix top_;  ///< the cells' centres, or all the centroids
  std::vector<ByteMatrix> cells_;
  std::vector<uint32_t> ends_;
};

}  // namespace bow
