#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "bow/vocab/kmeans.h"

namespace bow {

/// Keeps every sum of the kernels within 32 bits.
constexpr size_t kMaxDimension = 8192;

struct Neighbour {
  /// The squared distance, less a term that depends on the point alone.
  int32_t cost = INT32_MAX;
  uint32_t id = UINT32_MAX;
};

/// Columns laid out for this CPU's 8-bit dot products. This is the one kernel behind k-means, quantising,
/// the forest and the signatures. Its integer results are the same on every CPU.
class ByteMatrix {
 public:
  ByteMatrix() = default;

  /// How many products one instruction adds to each 32-bit lane on this CPU: 4 with VNNI, and 2 without.
  static size_t products_per_lane();

  /// Columns for keep_nearest.
  static ByteMatrix of_centres(Vectors centres);
  /// Columns for project. A component is its byte less 128.
  static ByteMatrix of_directions(Vectors directions);

  /// Updates each point's list of its `count` nearest neighbours, nearest first, with these columns, whose
  /// ids start at `first_id`. On a tie, the neighbour found first stays ahead.
  void keep_nearest(std::span<const uint8_t* const> points, std::span<Neighbour* const> lists, size_t count,
                    uint32_t first_id) const;

  /// -2 times the dot product of each point with each column. A point's results start at a multiple of
  /// stride().
  std::vector<int32_t> project(std::span<const uint8_t* const> points) const;

  size_t stride() const { return packed_.bias.size(); }

  struct Packed {
    size_t dimension = 0;
    std::shared_ptr<int32_t> panels;  ///< panels of one interleaved column for each SIMD lane
    std::vector<int32_t> bias;        ///< of each column, padded to whole vectors
  };

 private:
  Packed packed_;
};

}  // namespace bow
