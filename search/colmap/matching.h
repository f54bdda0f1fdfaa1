#pragma once

#include "bow/vocab/quantise/centroid_index.h"

namespace bow::colmap {

/// The indices of a feature in the first photo and of one in the second.
using Match = std::array<uint32_t, 2>;

/// The descriptors of one photo, ready to be searched.
class DescriptorIndex {
 public:
  explicit DescriptorIndex(std::span<const Descriptor> descriptors);

  /// The features that are each other's nearest neighbours, and pass Lowe's ratio test both ways. They are
  /// sorted.
  friend std::vector<Match> match_features(const DescriptorIndex& first, const DescriptorIndex& second);

 private:
  Vectors descriptors() const { return {layout_.vectors, kDescriptorSize}; }

  CellLayout layout_;
  CentroidIndex index_;
};

}  // namespace bow::colmap
