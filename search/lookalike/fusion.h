#pragma once

#include <vector>

#include "bow/search/lookalike/whitened_feature.h"

namespace bow {

/// What one feature says of every photo.
struct Channel {
  double weight = 1;
  /// Higher is more alike. Minus infinity means that the feature cannot tell.
  std::vector<double> scores;
  /// Where the scores are cosines in an embedding, they can be taken again for an expanded query.
  const WhitenedFeature* whitened = nullptr;
};

/// The weighted mean of the channels, each in standard deviations from its mean over the collection.
std::vector<double> fuse(std::span<const Channel> channels);

/// As fuse, with query expansion (Chum and others, 2007): the query moves to the mean of its best results, a
/// few times, and photos that then score better rise. None falls.
std::vector<double> fuse_expanded(std::vector<Channel> channels);

}  // namespace bow
