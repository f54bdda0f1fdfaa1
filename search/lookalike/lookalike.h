#pragma once

#include <memory>

#include "bow/search/score/ranking.h"

namespace bow {

/// Whether a search with these options compares nothing but words. Throws UsageError if its measure makes no
/// sense for one of its features.
bool by_words_alone(const SearchOptions& options);

/// Search by chosen features and measures, in one snapshot. What depends on the whole collection is derived
/// when it is first needed, and kept. Any number of threads may search.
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
