#include "bow/vocab/vocabulary.h"

#include <fmt/format.h>

namespace bow {
namespace {

// Multiple assignment (Jegou, Douze and Schmid, 2010) makes up for features near the border of a word.
// A query feature votes with its kVotingWords nearest words. Verification can afford more, and needs more in
// a vocabulary large enough to have coarse cells, where each word covers less of the descriptor space.
constexpr size_t kVotingWords = 3;
constexpr size_t kVerificationWords = 4;
constexpr size_t kVerificationWordsWithCells = 8;

}  // namespace

const Vocabulary::Lookup& Vocabulary::lookup() const {
  return lookup_.get([&] {
    return Lookup{method() == Method::kKMeans ? CentroidIndex(centres(), parts_.cells) : CentroidIndex(),
                  ByteMatrix::of_directions({parts_.axes, kDescriptorSize})};
  });
}

std::vector<Assignment> Vocabulary::assign(std::span<const Descriptor> descriptors, Purpose purpose) const {
  const Vectors points(descriptors);
  const bool query = purpose == Purpose::kQuery;
  std::vector<Assignment> assignments;
  for (size_t tree = 0; tree < parts_.forest.roots.size(); ++tree) {
    for (const Arrival& arrival : drop(parts_.forest, tree, points)) {
      const bool votes = arrival.point < extractor().max_features;
      assignments.push_back(
          {arrival.point, arrival.word, votes, votes, tree == 0 && (query || arrival.home)});
    }
  }
  if (method() == Method::kKMeans) {
    const size_t count = !query                      ? 1
                         : parts_.cells.ends.empty() ? kVerificationWords
                                                     : kVerificationWordsWithCells;
    const std::vector<Neighbour> nearest = lookup().centroids.nearest(points, count);
    for (size_t i = 0; i < nearest.size(); ++i) {
      if (nearest[i].id >= size()) continue;
      const auto feature = static_cast<uint32_t>(i / count);
      const bool votes = feature < extractor().max_features && i % count < kVotingWords;
      assignments.push_back({feature, nearest[i].id, votes && i % count == 0, votes, true});
    }
  }
  return assignments;
}

}  // namespace bow
