#pragma once

#include "bow/vocab/quantise/byte_matrix.h"
#include "bow/vocab/train.h"

namespace bow {

/// Throws UsageError for a forest that would be too large.
void check(const ForestOptions& options);

/// A leaf, or a split by a point's projection on the node's direction, in the units of ByteMatrix::project.
struct ForestNode {
  static constexpr uint32_t kSplit = UINT32_MAX;

  uint32_t word = kSplit;
  uint32_t right = 0;  ///< the offset to the right child; the left child is the next node
  int32_t low = 0;     ///< from here up, a point goes right
  int32_t median = 0;
  int32_t high = 0;  ///< below this, a point goes left
};

/// Random projection trees with spill (Guo and Lu, 2014, after Dasgupta and Freund, 2008).
struct Forest {
  std::vector<uint32_t> roots;
  std::vector<ForestNode> nodes;    ///< tree after tree, depth first
  std::vector<uint8_t> directions;  ///< one for each node; a component is its byte less 128
};

/// Also writes the mean of each leaf to `means`, in word order.
Forest grow_forest(Vectors points, const ForestOptions& options, uint64_t seed, std::vector<uint8_t>& means,
                   const Monitor& monitor = {});

/// A word that a point has.
struct Arrival {
  uint32_t point;
  uint32_t word;
};

/// Passes the points down one tree, and returns every leaf that each reaches.
std::vector<Arrival> drop(const Forest& forest, size_t tree, Vectors points);

}  // namespace bow
