#include "bow/search/instance/instance_search.h"

#include <algorithm>
#include <cmath>

#include "bow/search/instance/flip_probe.h"
#include "bow/search/instance/match_graph.h"
#include "bow/search/instance/points.h"

namespace bow {
namespace {

/// Chance explains this many inliers. Each further inlier earns one point.
constexpr int kChanceInliers = 3;
/// The points that put a photo halfway up its range of scores.
constexpr float kPointsAtHalfScore = 40;

/// The later stages rerank this many photos, those with the best word scores.
constexpr size_t kPoolSize = 1000;
/// The photos verified per block in a small collection.
constexpr size_t kShortlist = 12;
/// This many of the best photos by word score are verified whatever their colours.
constexpr size_t kShortlistByWords = 6;
/// While matches keep turning up, verification goes on until it has this many, or `top` if that is more.
constexpr size_t kLeastMatchesSought = 100;
/// The colours of this many of the best matches count as the query's do.
constexpr size_t kColourExamples = 4;
constexpr size_t kVerifiedAfterWalk = 4;

bool is_match(const Ranked& ranked) { return ranked.verdict.match; }

/// Takes the matches out of `ranking`, and leaves the rest in their order.
std::vector<Ranked> take_matches(std::vector<Ranked>& ranking) {
  std::vector<Ranked> matches;
  std::ranges::copy_if(ranking, std::back_inserter(matches), is_match);
  std::erase_if(ranking, is_match);
  return matches;
}

/// One search for a fixed set of query variants. Until the end, each photo's score is its points.
class Search {
 public:
  /// Ranks by words and colour, and verifies the best.
  Search(const Snapshot& snapshot, const PreparedQuery& query, std::span<const ItemId> candidates,
         const SearchOptions& options, const VariantScorer& score_words)
      : snapshot_(snapshot),
        query_(query),
        candidates_(candidates),
        options_(options),
        score_words_(score_words),
        verifier_(snapshot, query),
        colour_(snapshot, query.appearance),
        points_(best_variant_scores(query, score_words)) {
    standardise(points_, snapshot_);
    pool_ = best_of(snapshot_, candidates_, points_, std::max(kPoolSize, options_.top));
    if (!options_.no_colour) colour_.add_to(pool_);
    if (!options_.no_verify) verify_shortlist();
  }

  std::span<const Ranked> matches() const { return matches_; }

  /// The final ranking. Matches score above 0.5, and other photos below.
  std::vector<Ranked> finish() {
    if (!options_.no_colour) colour_.calibrate(matches_);
    rescore(matches_);
    if (!options_.no_expand && !matches_.empty() && matches_.size() < options_.top) walk();
    if (matches_.size() < options_.top) {
      rescore(pool_);
      matches_.insert(matches_.end(), pool_.begin(), pool_.end());
    }
    for (Ranked& ranked : matches_)
      ranked.score =
          (ranked.score / (ranked.score + kPointsAtHalfScore) + (ranked.verdict.match ? 1.0F : 0.0F)) / 2;
    sort_ranking(snapshot_, matches_);
    matches_.resize(std::min(matches_.size(), options_.top));
    return std::move(matches_);
  }

 private:
  void verify_shortlist() {
    // Colour can demote a grey or dark copy, so the best photos by word score stay at the front.
    sort_ranking(snapshot_, std::span(pool_).subspan(std::min(kShortlistByWords, pool_.size())));
    // In a larger collection more photos outrank a weak match by chance, so the shortlist is longer.
    const auto doublings = static_cast<size_t>(std::log2(1 + candidates_.size() / 2000));
    const size_t shortlist = kShortlist + kShortlist * doublings / 2;
    const size_t verified = verify_in_blocks(0, shortlist);
    const auto is_other_match = [&](const Ranked& ranked) {
      return is_match(ranked) && !verifier_.is_query(ranked.photo);
    };
    if (verified == shortlist && std::ranges::none_of(pool_, is_other_match))
      verify_in_blocks(verified, shortlist);
    matches_ = take_matches(pool_);
  }

  /// Verifies the pool in blocks from position `verified`, until the second half of a block has no match or
  /// there are enough matches. Returns the length of the verified prefix.
  size_t verify_in_blocks(size_t verified, size_t block) {
    while (verified < pool_.size()) {
      verified = std::min(pool_.size(), verified + block);
      const auto done = std::span(pool_).first(verified);
      verify_all(verifier_, done, best_evidence_of(matches_));

      const auto matches = static_cast<size_t>(std::ranges::count_if(done, is_match));
      const bool still_coming = std::ranges::any_of(done.last(std::min(verified, block / 2)), is_match);
      if (!still_coming || matches >= std::max(kLeastMatchesSought, options_.top)) break;
    }
    return verified;
  }

  float points_of(const Ranked& ranked) const {
    // Cap the inliers by the evidence, so that those of a repeated pattern earn nothing.
    const float inliers =
        std::min(static_cast<float>(ranked.verdict.inliers), kChanceInliers + 3 * ranked.verdict.evidence);
    const bool is_own_file = ranked.verified && verifier_.is_query(ranked.photo);
    return points_[ranked.photo] + (options_.no_colour ? 0 : colour_(ranked.photo)) +
           std::max(0.0F, inliers - kChanceInliers) + (is_own_file ? 100 * kPointsAtHalfScore : 0);
  }

  void rescore(std::span<Ranked> ranking) const {
    for (Ranked& ranked : ranking) ranked.score = points_of(ranked);
    sort_ranking(snapshot_, ranking);
  }

  /// Later matches rank below earlier ones, so a search can stop as soon as it has enough of them.
  void append_matches(std::span<const Ranked> later) {
    for (Ranked match : later) {
      match.score = std::min(1 + points_of(match), 0.999F * matches_.back().score);
      matches_.push_back(std::move(match));
    }
  }

  /// Adds the matches that the match graph leads to, and makes a new pool of what is like them.
  void walk() {
    std::vector<Ranked> unconfirmed;
    std::ranges::copy_if(pool_, std::back_inserter(unconfirmed), &Ranked::verified);
    Walk walk = walk_match_graph({snapshot_, verifier_, query_.area, candidates_, score_words_, matches_,
                                  unconfirmed, options_.top - matches_.size()});
    if (walk.points.empty()) return;
    // A match shows more than a region does, so its colours are not those of the region.
    for (size_t i = 0, accepted = 0; i < matches_.size() && accepted < kColourExamples && !options_.region;
         ++i) {
      if (verifier_.is_query(matches_[i].photo)) continue;
      colour_.accept(matches_[i].photo);
      ++accepted;
    }
    append_matches(walk.matches);
    if (matches_.size() >= options_.top) return;

    std::ranges::transform(points_, walk.points, points_.begin(), std::plus());
    pool_ = std::move(walk.unconfirmed);
    const size_t verified = pool_.size();
    std::vector<bool> seen(points_.size());
    for (const std::vector<Ranked>* ranking : {&matches_, &pool_}) {
      for (const Ranked& ranked : *ranking) seen[ranked.photo] = true;
    }
    for (Ranked& ranked : best_of(snapshot_, candidates_, points_, std::max(kPoolSize, options_.top))) {
      if (!seen[ranked.photo]) pool_.push_back(std::move(ranked));
    }
    rescore(std::span(pool_).subspan(verified));
    verify_in_blocks(verified, kVerifiedAfterWalk);
    append_matches(take_matches(pool_));
  }

  const Snapshot& snapshot_;
  const PreparedQuery& query_;
  std::span<const ItemId> candidates_;
  const SearchOptions& options_;
  const VariantScorer& score_words_;
  const Verifier verifier_;
  ColourPoints colour_;
  Scores points_;  ///< for the query's words, and later from the match graph too
  std::vector<Ranked> matches_;
  std::vector<Ranked> pool_;  ///< the best of the other photos
};

}  // namespace

std::vector<Ranked> instance_search(const Snapshot& snapshot, const PreparedQuery& query,
                                    std::span<const ItemId> candidates, const SearchOptions& options,
                                    const VariantScorer& score_words) {
  if (candidates.empty()) return {};
  Search search(snapshot, query, candidates, options, score_words);
  if (options.no_verify) return search.finish();
  const std::vector<QueryVariant> variants =
      flip_probe(snapshot, query, search.matches(), candidates, score_words);
  if (variants.empty()) return search.finish();
  PreparedQuery with_flips = query;
  with_flips.variants.insert(with_flips.variants.end(), variants.begin(), variants.end());
  return Search(snapshot, with_flips, candidates, options, score_words).finish();
}

}  // namespace bow
