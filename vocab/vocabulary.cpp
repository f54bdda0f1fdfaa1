#include "bow/vocab/vocabulary.h"

namespace bow {
namespace {

// Multiple assignment (Jegou, Douze and Schmid, 2010) makes up for features near the border of a word.
constexpr size_t kWordsPerQueryFeature = 3;

}  // namespace

const Vocabulary::Lookup& Vocabulary::lookup() const {
  return lookup_.get([&] {
    return Lookup{method() == Method::kKMeans ? CentroidIndex(centres(), parts_.cells) : CentroidIndex(),
                  ForestIndex(parts_.forest), ByteMatrix::of_directions({parts_.axes, kDescriptorSize})};
  });
}

std::vector<Assignment> Vocabulary::assign(std::span<const Descriptor> descriptors, Purpose purpose) const {
  const Vectors points(descriptors);
  const bool query = purpose == Purpose::kQuery;
  std::vector<Assignment> assignments;
  for (size_t tree = 0; tree < parts_.forest.roots.size(); ++tree) {
    for (const auto& arrival : lookup().forest.drop(parts_.forest, tree, points)) {
      assignments.push_back({arrival.point, arrival.word, true, tree == 0 && (query || arrival.home)});
    }
  }
  if (method() == Method::kKMeans) {
    const size_t count = query ? kWordsPerQueryFeature : 1;
    const std::vector<Neighbour> nearest = lookup().centroids.nearest(points, count);
    for (size_t i = 0; i < nearest.size(); ++i) {
      if (nearest[i].id >= size()) continue;
      assignments.push_back({static_cast<uint32_t>(i / count), nearest[i].id, i % count == 0, true});
    }
  }
  return assignments;
}

}  // namespace bow
