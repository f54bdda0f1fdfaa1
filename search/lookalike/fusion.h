#pragma once

#include <functional>
#include <span>
#include <vector>

namespace bow {

/// The scores of every photo under one Feature.
struct Channel {
  double weight = 1;
  /// Higher is more similar. Minus infinity means that the photo has no score under this Feature.
  std::vector<double> scores;
  /// The scores for the mean of some photos, each with its weight. It is set if the scores are cosines.
  std::function<std::vector<double>(std::span<const std::pair<size_t, double>>)> around = {};
};

/// The weighted mean of the channels, each in standard deviations from its mean over the collection.
std::vector<double> fuse(std::span<const Channel> channels);

/// As fuse, with query expansion (Chum and others, 2007): for a few rounds, the query is replaced by the mean
/// of its best results. Expansion can raise a photo's score but never lowers it.
std::vector<double> fuse_expanded(std::vector<Channel> channels);

}  // namespace bow
