#pragma once

// Scoring photos one by one, where they are too few to be worth a scan of the inverted file.

#include "bow/search/score/votes.h"
#include "bow/search/score/word_scores.h"
#include "bow/search/verify/feature_matches.h"

namespace bow {

/// Gives an item the score that word_scores would. Threads may share it.
class ItemScorer {
 public:
  /// `rarities` has one for each term. `snapshot` and `query` must outlive it.
  ItemScorer(const Snapshot& snapshot, const QueryTerms& query, std::vector<float> rarities,
             float least_cosine);

  float operator()(ItemId item) const;

 private:
  const Snapshot& snapshot_;
  const QueryTerms& query_;
  FeatureMatcher matcher_;
  std::vector<float> rarities_;
  float least_cosine_;
};

/// As word_scores, for `items` alone. The others get NaN.
Scores word_scores_of(const Snapshot& snapshot, const QueryTerms& query, std::span<const ItemId> items);

}  // namespace bow
