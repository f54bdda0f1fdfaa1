#pragma once

#include <memory>

#include "bow/search/score/ranking.h"
#include "bow/search/score/tf_idf.h"

namespace bow {

/// Whether a search with these options compares nothing but words. Throws UsageError if its measure makes no
/// sense for one of its features.
bool by_words_alone(const SearchOptions& options);

/// Searches one snapshot by the chosen Features and measures. Statistics of the whole collection are computed
/// on first use and cached. Any number of threads may search at once.
class Lookalikes {
 public:
  /// `snapshot` must outlive this.
  Lookalikes(const Snapshot& snapshot, Derived derived);

  const TfIdf& tf_idf() const;

  /// The best of `candidates`, not verified.
  std::vector<Ranked> rank(const PreparedQuery& query, std::span<const ItemId> candidates,
                           const SearchOptions& options) const;

 private:
  class State;
  std::shared_ptr<const State> state_;
};

}  // namespace bow
