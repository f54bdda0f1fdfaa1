#pragma once

#include <functional>
#include <optional>

#include "bow/search/score/word_scores.h"
#include "bow/search/verify/verdict.h"

namespace bow {

/// Scores every photo for a variant of a query, here or on other machines.
using VariantScorer = std::function<Scores(const QueryVariant&)>;

/// Each photo's score against the variant of the query that suits it best.
Scores best_variant_scores(const PreparedQuery& query, const VariantScorer& score_words);

/// Whether `a` goes before `b`. Ties break by path and then by checksum, so that no order depends on the
/// history of the index.
inline bool ranks_before(const Snapshot& snapshot, ItemId a, float score_a, ItemId b, float score_b) {
  if (score_a != score_b) return score_a > score_b;
  const auto order = snapshot.path(a).compare(snapshot.path(b));
  return order != 0 ? order < 0 : snapshot.content(a) < snapshot.content(b);
}

/// The `count` best of `candidates`, best first.
std::vector<Ranked> best_of(const Snapshot& snapshot, std::span<const ItemId> candidates,
                            const Scores& scores, size_t count);

void sort_ranking(const Snapshot& snapshot, std::span<Ranked> ranking);

/// Gives each a verdict unless it has one, on all threads.
void verify_all(const Verifier& verifier, std::span<Ranked> ranking);

}  // namespace bow
