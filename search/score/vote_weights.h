#pragma once

// Which pairs of features vote, and how much. Every way of scoring by words shares these.

#include <algorithm>
#include <cmath>

#include "bow/vocab/vocabulary.h"

namespace bow {

/// A vote that agrees with another earns about this much.
constexpr float kScoreOfAVote = 1e-3F;

inline float postings_per_photo_and_word(const Vocabulary& vocabulary) {
  return static_cast<float>(vocabulary.extractor().max_features) /
         static_cast<float>(vocabulary.posting_lists());
}

/// The cosine that unrelated features of one word exceed with that probability, within useful bounds.
float cosine_of_chance(float probability);

/// The least cosine of a vote, for a query of so many terms among so many photos.
float least_vote_cosine(const Vocabulary& vocabulary, size_t photos, size_t terms);

/// The inverse document frequency of a word that has `postings`.
inline float rarity_of(size_t postings, size_t photos) {
  return std::log(1 + 2 * (static_cast<float>(std::max<size_t>(photos, 1)) + 1) /
                          (static_cast<float>(postings) + 1));
}

/// `weight` is that of the term, with the rarity of its word.
inline float vote_weight(float weight, float cosine) {
  constexpr float kWorthlessCosine = 0.25F;  // and a vote is worth one at twice as much
  const float closeness = cosine / kWorthlessCosine - 1;
  return weight * closeness * std::sqrt(closeness);
}

/// What turns the votes of a photo with so many features into its score.
float size_factor(size_t features);

}  // namespace bow
