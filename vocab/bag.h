#pragma once

#include <array>

#include "bow/vocab/vocabulary.h"

namespace bow {

/// The signs of the summed residuals of one word's features (Tolias, Avrithis and Jegou, 2013).
using Signature = std::array<uint64_t, 2>;

/// A photo's words, ascending, each with its count and signature.
struct Bag {
  std::vector<WordId> words;
  std::vector<uint16_t> counts;  ///< zero for a word that only multiple assignment gave a query
  std::vector<Signature> signatures;
};

/// One feature under one word, as geometric verification sees it.
struct QuantisedFeature {
  WordId word;
  uint32_t feature;
  uint64_t signature;  ///< the signs of its residual on the first 64 axes (Jegou, Douze and Schmid, 2008)
};

struct Quantised {
  Bag bag;
  std::vector<QuantisedFeature> features;  ///< sorted by word
};

Quantised quantise(const Vocabulary& vocabulary, std::span<const Descriptor> descriptors, Purpose purpose);

/// A random rotation, as VocabularyParts::axes.
std::vector<uint8_t> random_axes(uint64_t seed);

}  // namespace bow
