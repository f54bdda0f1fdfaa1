#pragma once

// The match graph: a far view matches a nearer one, which matches the query. It is walked at query time, so
// nothing is stored for it.

#include "bow/search/score/ranking.h"

namespace bow {

struct WalkInput {
  const Snapshot& snapshot;
  const Verifier& verifier;  ///< of the query
  Rect area;                 ///< of the query
  std::span<const ItemId> candidates;
  const VariantScorer& score_words;
  std::span<const Ranked> matches;      ///< to start from
  std::span<const Ranked> unconfirmed;  ///< the other photos that have been verified
  size_t wanted;                        ///< the walk may end once it has this many more matches
  uint64_t embedding_model = 0;         ///< if its neighbours are followed too
};

struct Walk {
  /// The new matches in the order of their discovery, so that wanting fewer gives a prefix of them.
  std::vector<Ranked> matches;
  std::vector<Ranked> unconfirmed;  ///< all that have been verified, before the walk or during it
  /// What each ItemId has earned by resembling the photos on the way. It is empty if there were none.
  Scores points;
};

/// Searches for the matches in turn, and then for the photos in which they locate the query's subject.
Walk walk_match_graph(const WalkInput& input);

}  // namespace bow
