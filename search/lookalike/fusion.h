#pragma once

#include <vector>

#include "bow/search/lookalike/whitened_feature.h"

namespace bow {

/// The scores of every photo under one Feature.
struct Channel {
  double weight = 1;
  /// Higher is more similar. Minus infinity means that the photo has no score under this Feature.
  std::vector<double> scores;
  /// Set if the scores are cosines in an embedding, so that they can be recomputed for an expanded query.
  const WhitenedFeature* whitened = nullptr;
};

/// The weighted mean of the channels, each in standard deviations from its mean over the collection.
std::vector<double> fuse(std::span<const Channel> channels);

/// As fuse, with query expansion (Chum and others, 2007): for a few rounds, the query is replaced by the mean
/// of its best results. Expansion can raise a photo's score but never lowers it.
std::vector<double> fuse_expanded(std::vector<Channel> channels);

}  // namespace bow
