#include "bow/search/parts/picture_search.h"

#include "bow/base/parallel.h"
#include "bow/search/instance/flip_probe.h"
#include "bow/search/instance/instance_search.h"
#include "bow/search/parts/gather.h"
#include "bow/search/parts/merged_results.h"
#include "bow/search/parts/query_tiles.h"
#include "bow/search/score/item_scores.h"
#include "bow/search/score/terms_archive.h"

namespace bow {
namespace {

/// Scoring one item by itself takes as long as a scan takes for this many.
constexpr size_t kScannedPerScored = 500;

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
    if (kScannedPerScored * candidates.size() <= snapshot.size())
      return word_scores_of(snapshot, variant.terms, candidates);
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

std::vector<Result> with_paths(const Index& index, std::vector<Result> results) {
  for (Result& result : results) {
    IndexedPhoto indexed = index.photo(result.photo);
    result.path = std::move(indexed.path);
    result.id = std::move(indexed.id);
    result.labels = std::move(indexed.labels);
    result.size = indexed.size;
    result.displaced = indexed.displaced;
    if (result.verdict.via) result.via = snapshot_of(index).path(*result.verdict.via);
  }
  snapshot_of(index).require_intact();
  return results;
}

}  // namespace

std::vector<Result> search_picture(const Index& index, const PreparedQuery& query,
                                   std::span<const ItemId> candidates, const SearchOptions& options,
                                   const WordScorer& remote) {
  const Snapshot& snapshot = snapshot_of(index);
  if (!options.is_instance_search())
    return with_paths(index, find_lookalikes(state_of(index), query, candidates, options));
  std::vector<Result> results =
      with_paths(index, find_instances(snapshot, query, candidates, options, remote));
  std::vector<Analysis> tiles =
      options.no_verify ? std::vector<Analysis>() : query_tiles(query, results, options.top);
  if (tiles.empty()) return results;

  SearchOptions direct = options;
  direct.no_expand = true;
  std::vector<std::vector<Result>> by_tile(tiles.size());
  parallel_for(tiles.size(), [&](size_t i) {
    PreparedQuery tile = query_of(std::move(tiles[i]), 0, snapshot.vocabulary(), options);
    tile.frame = query.area;
    by_tile[i] = with_paths(index, find_instances(snapshot, tile, candidates, direct, remote));
  });
  // A picture is reported as the whole query or the tile found it, whichever has most inliers.
  by_tile.push_back(std::move(results));
  std::map<ItemId, int> most_inliers;
  for (const std::vector<Result>& found : by_tile) {
    for (const Result& result : found) {
      if (result.verdict.match)
        most_inliers[result.photo] = std::max(most_inliers[result.photo], result.verdict.inliers);
    }
  }
  MergedResults merged;
  for (std::vector<Result>& found : by_tile) {
    std::erase_if(found, [&](const Result& result) {
      if (!result.verdict.match) return &found != &by_tile.back();
      return !result.stretch && result.verdict.inliers < most_inliers[result.photo];
    });
    merged.add(std::move(found), {});
  }
  return merged.best(options.top);
}

}  // namespace bow
