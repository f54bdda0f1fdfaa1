#pragma once

// A photo as an index keeps it.

#include "bow/extract/packed_keypoint.h"
#include "bow/vocab/quantise/signature.h"
#include "bow/vocab/vocabulary.h"

namespace bow {

/// A photo's histogram: its words, ascending, each with its count.
struct Bag {
  std::vector<WordId> words;
  std::vector<uint16_t> counts;

  bool operator==(const Bag&) const = default;
};

/// A photo's features, sorted by word. Each array has an entry for each feature.
struct LocalFeatures {
  std::vector<WordId> words;
  std::vector<Signature> signatures;
  std::vector<PackedKeypoint> keypoints;

  bool operator==(const LocalFeatures&) const = default;
};

struct Quantised {
  Bag bag;
  LocalFeatures features;
};

/// What is added to the words of a feature at `point`. See Vocabulary::has_upright_words.
WordId word_offset(const Vocabulary& vocabulary, const Keypoint& point);

/// The histogram of as many of the features as an index keeps.
Bag bag_of(const Vocabulary& vocabulary, const Features& features, const Assignments& assignments);

Quantised quantise(const Vocabulary& vocabulary, const Features& features);

}  // namespace bow
