#include "bow/search/parts/picture_search.h"

#include "bow/search/instance/flip_probe.h"
#include "bow/search/instance/instance_search.h"
#include "bow/search/parts/gather.h"
#include "bow/search/score/terms_archive.h"

namespace bow {
namespace {

/// Ranks up to that many items.
using Ranker = std::function<std::vector<Ranked>(size_t depth)>;

/// Many items may make one result, so the ranking is made deeper until there are enough.
std::vector<Result> results_of(const Snapshot& snapshot, const Verifier* verifier, const Ranker& rank,
                               size_t top, size_t first_depth) {
  for (size_t depth = snapshot.holds_only_photos() ? top : std::max(top, first_depth);; depth *= 4) {
    const std::vector<Ranked> ranking = rank(depth);
    std::vector<Result> results = gather_results(snapshot, verifier, ranking, top);
    if (results.size() == top || ranking.size() < depth) return results;
  }
}

std::vector<Result> find_instances(const Snapshot& snapshot, const PreparedQuery& query,
                                   std::span<const ItemId> candidates, const SearchOptions& options,
                                   const WordScorer& remote) {
  const VariantScorer score_words = [&](const QueryVariant& variant) {
    if (!remote) return word_scores(snapshot, variant.terms);
    Scores scores = remote(serialise(variant.terms));
    if (scores.size() != snapshot.id_count()) throw Error("the workers scored another index");
    return scores;
  };
  std::vector<QueryVariant> flips;
  if (!options.no_verify && !candidates.empty()) flips = flip_probe(snapshot, query, candidates, score_words);
  std::optional<PreparedQuery> with_flips;
  if (!flips.empty()) std::ranges::move(flips, std::back_inserter(with_flips.emplace(query).variants));
  const Verifier verifier(snapshot, with_flips ? *with_flips : query);
  const Ranker rank = [&](size_t depth) {
    return instance_search(snapshot, verifier, candidates, options, depth, score_words);
  };
  return results_of(snapshot, &verifier, rank, options.top, kPoolSize);
}

std::vector<Result> find_lookalikes(const IndexState& index, const PreparedQuery& query,
                                    std::span<const ItemId> candidates, SearchOptions options) {
  const Snapshot& snapshot = index.commit.snapshot;
  // A picture does not look like the query because a tile of it does.
  std::vector<ItemId> wholes;
  if (!options.features.empty() && !snapshot.holds_only_photos()) {
    std::ranges::copy_if(candidates, std::back_inserter(wholes),
                         [&](ItemId item) { return !snapshot.location(item).is_tile(); });
    candidates = wholes;
  }
  std::optional<Verifier> verifier;
  if (!options.no_verify) verifier.emplace(snapshot, query);
  const auto cosines = [&](const QueryVariant& variant) {
    return index.lookalikes().tf_idf().cosines(snapshot, variant.bag);
  };
  const size_t top = options.top;
  const Ranker rank = [&](size_t depth) {
    options.top = depth;
    std::vector<Ranked> ranking =
        options.metric == Metric::kCosine && by_words_alone(options)
            ? best_of(snapshot, candidates, best_variant_scores(query, cosines), depth)
            : index.lookalikes().rank(query, candidates, options);
    if (verifier) verify_all(*verifier, ranking);
    return ranking;
  };
  return results_of(snapshot, verifier ? &*verifier : nullptr, rank, top, 2 * top);
}

}  // namespace

std::vector<Result> search_picture(const Index& index, const PreparedQuery& query,
                                   std::span<const ItemId> candidates, const SearchOptions& options,
                                   const WordScorer& remote) {
  const Snapshot& snapshot = snapshot_of(index);
  std::vector<Result> results = options.is_instance_search()
                                    ? find_instances(snapshot, query, candidates, options, remote)
                                    : find_lookalikes(state_of(index), query, candidates, options);
  for (Result& result : results) {
    IndexedPhoto indexed = index.photo(result.photo);
    result.path = std::move(indexed.path);
    result.size = indexed.size;
    result.displaced = indexed.displaced;
    if (result.verdict.via) result.via = snapshot.path(*result.verdict.via);
  }
  snapshot.require_intact();
  return results;
}

}  // namespace bow
