#include "bow/vocab/bag.h"

#include "bow/base/support/buckets.h"

namespace bow {

WordId word_offset(const Vocabulary& vocabulary, const Keypoint& point) {
  return point.angle == kUprightAngle && vocabulary.has_upright_words()
             ? static_cast<WordId>(vocabulary.size())
             : 0;
}

Bag bag_of(const Vocabulary& vocabulary, const Features& features, const Assignments& assignments) {
  const size_t kept = vocabulary.extractor().max_features;
  std::vector<WordId> words;
  for (const Arrival& arrival : assignments.counted) {
    if (arrival.point < kept && word_offset(vocabulary, features.keypoints[arrival.point]) == 0)
      words.push_back(arrival.word);
  }
  Bag bag;
  for (const WordId word : picked(words, order_of(words))) {
    if (bag.words.empty() || bag.words.back() != word) {
      bag.words.push_back(word);
      bag.counts.push_back(0);
    }
    ++bag.counts.back();
  }
  return bag;
}

Quantised quantise(const Vocabulary& vocabulary, const Features& features) {
  const Assignments assignments = vocabulary.assign(features.descriptors, 1);
  const Vectors points(assignments.points, kMappedSize);
  const Vectors centres = vocabulary.mapped_centres();
  std::vector<WordId> words;
  for (const Neighbour& nearest : assignments.nearest)
    words.push_back(nearest.id + word_offset(vocabulary, features.keypoints[words.size()]));
  LocalFeatures local;
  std::vector<PointAndCentre> pairs;
  for (const uint32_t i : order_of(words)) {
    if (assignments.nearest[i].id >= centres.size()) continue;
    local.words.push_back(words[i]);
    local.keypoints.push_back(PackedKeypoint::of(features.keypoints[i], features.size));
    pairs.push_back({points[i], centres[assignments.nearest[i].id]});
  }
  local.signatures = signatures_of(pairs);
  return {bag_of(vocabulary, features, assignments), std::move(local)};
}

}  // namespace bow
