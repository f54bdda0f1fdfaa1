#include "bow/search/instance/instance_search.h"

#include <algorithm>
#include <cmath>

#include "bow/search/instance/match_graph.h"
#include "bow/search/instance/points.h"
#include "bow/search/score/embedding_scores.h"

namespace bow {
namespace {

// Chance explains this much evidence, and the rest earns points. So do the inliers, as far as the match is
// probable.
constexpr float kChanceEvidence = 12;
constexpr float kPointsPerEvidence = 0.25F;
constexpr float kPointsPerInlier = 0.3F;
/// For each standard deviation by which the embedding is nearer than the typical one.
constexpr float kPointsPerLikeness = 2;
/// Verification goes deeper after a photo whose inliers are this likely to be more than chance, be it a match
/// or not.
constexpr float kEncouragingProbability = 0.5F;
/// The points that put a photo halfway up its range of scores.
constexpr float kPointsAtHalfScore = 40;

constexpr float kPointsOfOwnFile = 100 * kPointsAtHalfScore;

/// The photos verified per block in a small collection.
constexpr size_t kShortlist = 12;
/// This many of the best photos by word score are verified whatever their colours.
constexpr size_t kShortlistByWords = 6;
/// While matches keep turning up, verification goes on until it has this many, or `top` if that is more.
constexpr size_t kLeastMatchesSought = 100;
/// The colours of this many of the best matches count as the query's do.
constexpr size_t kColourExamples = 4;
constexpr size_t kVerifiedOfNewPool = 4;

bool is_match(const Ranked& ranked) { return ranked.verdict.match; }

bool is_beyond_chance(const Ranked& ranked) {
  return is_match(ranked) || probability_beyond_chance(ranked.verdict.evidence) >= kEncouragingProbability;
}

/// Copies score above 0.75, other matches above 0.5, and the rest below.
float score_of(float points, const Verdict& verdict) {
  const float share = points / (points + kPointsAtHalfScore);
  return verdict.match ? (verdict.copy ? 0.75F : 0.5F) + share / 4 : share / 2;
}

/// Takes the matches out of `ranking`, and leaves the rest in their order.
std::vector<Ranked> take_matches(std::vector<Ranked>& ranking) {
  std::vector<Ranked> matches;
  std::ranges::copy_if(ranking, std::back_inserter(matches), is_match);
  std::erase_if(ranking, is_match);
  return matches;
}

/// One search for a fixed set of query variants.
class Search {
 public:
  /// Ranks by words and colour, and verifies the best.
  Search(const Snapshot& snapshot, const Verifier& verifier, std::span<const ItemId> candidates,
         const SearchOptions& options, size_t depth, const VariantScorer& score_words)
      : snapshot_(snapshot),
        query_(verifier.query()),
        candidates_(candidates),
        options_(options),
        depth_(depth),
        score_words_(score_words),
        verifier_(verifier),
        colour_(snapshot, query_.appearance),
        points_(best_variant_scores(query_, score_words)) {
    standardise(points_, snapshot_);
    for (const ItemId own : own_items(snapshot_, query_)) points_[own] += kPointsOfOwnFile;
    pool_ = first_pool();
    if (!options_.no_colour) colour_.add_to(pool_);
    if (!options_.no_verify) verify_shortlist();
    if (uses_embedding()) add_embedding();
  }

  std::vector<Ranked> finish() {
    if (!options_.no_colour) colour_.calibrate(matches_);
    rescore(matches_);
    if (!options_.no_expand && !matches_.empty() && matches_lacking() > 0) walk();
    if (matches_.size() < depth_) {
      rescore(pool_);
      matches_.insert(matches_.end(), pool_.begin(), pool_.end());
    }
    matches_.resize(std::min(matches_.size(), depth_));
    return std::move(matches_);
  }

 private:
  /// The tiles of a picture count as one, and so do the frames of a video.
  size_t count_pictures(std::span<const Ranked> ranking, bool (*counts)(const Ranked&)) const {
    std::set<ItemId> pictures;
    for (const Ranked& ranked : ranking) {
      if (counts(ranked)) pictures.insert(snapshot_.picture_of(ranked.photo));
    }
    return pictures.size();
  }

  bool uses_embedding() const { return !options_.no_embedding && !query_.embedding.empty(); }

  size_t matches_lacking() const {
    return options_.top - std::min(options_.top, count_pictures(matches_, is_match));
  }

  /// If too few photos have any word of the query, as when it has no features, colour chooses among the rest.
  std::vector<Ranked> first_pool() const {
    const size_t size = std::max(kPoolSize, depth_);
    const auto with_words = static_cast<size_t>(
        std::ranges::count_if(candidates_, [&](ItemId photo) { return points_[photo] > 0; }));
    if (options_.no_colour || with_words >= size || candidates_.size() <= size)
      return best_of(snapshot_, candidates_, points_, size);
    Scores order = points_;
    for (const ItemId photo : candidates_) {
      if (order[photo] <= 0) order[photo] = -1 / (1 + colour_(photo));
    }
    std::vector<Ranked> pool = best_of(snapshot_, candidates_, order, size);
    for (Ranked& ranked : pool) ranked.score = points_[ranked.photo];
    return pool;
  }

  void verify_shortlist() {
    // Colour can demote a grey or dark copy, so the best photos by word score stay at the front.
    sort_ranking(snapshot_, std::span(pool_).subspan(std::min(kShortlistByWords, pool_.size())));
    // In a larger collection more photos outrank a weak match by chance, so the shortlist is longer.
    const auto doublings = static_cast<size_t>(std::log2(1 + candidates_.size() / 2000));
    const size_t shortlist = kShortlist + kShortlist * doublings / 2;
    // A second block is verified whatever the first holds, or indexing a clear match would hide a faint one.
    if (verify_in_blocks(0, shortlist) == shortlist) verify_in_blocks(shortlist, shortlist);
    matches_ = take_matches(pool_);
  }

  /// The words have had their shortlist, so the embedding can only add matches. As with colour, those that
  /// are known show how far it can be trusted: little for a logo in clutter.
  void add_embedding() {
    likeness_ = embedding_deviations(snapshot_, query_.embedding);
    std::vector<float> deviations;
    for (const Ranked& match : matches_) {
      if (!match.verdict.copy) deviations.push_back(likeness_[match.photo]);
    }
    likeness_weight_ = kPointsPerLikeness * trust_from(deviations);
    renew_pool(verified_of_pool());
    std::ranges::move(take_matches(pool_), std::back_inserter(matches_));
  }

  std::vector<Ranked> verified_of_pool() const {
    std::vector<Ranked> verified;
    std::ranges::copy_if(pool_, std::back_inserter(verified), &Ranked::verified);
    return verified;
  }

  float likeness_points(ItemId photo) const {
    return likeness_.empty() ? 0 : likeness_weight_ * likeness_[photo];
  }

  /// Makes a pool of `unconfirmed` and of the best photos that have not been verified, and verifies a few of
  /// those.
  void renew_pool(std::vector<Ranked> unconfirmed) {
    pool_ = std::move(unconfirmed);
    const size_t verified = pool_.size();
    std::vector<bool> seen(points_.size());
    for (const std::vector<Ranked>* ranking : {&matches_, &pool_}) {
      for (const Ranked& ranked : *ranking) seen[ranked.photo] = true;
    }
    Scores order = points_;
    for (ItemId photo = 0; photo < likeness_.size(); ++photo) order[photo] += likeness_points(photo);
    for (Ranked& ranked : best_of(snapshot_, candidates_, order, std::max(kPoolSize, depth_))) {
      if (!seen[ranked.photo]) pool_.push_back(std::move(ranked));
    }
    rescore(std::span(pool_).subspan(verified));
    if (!options_.no_verify) verify_in_blocks(verified, kVerifiedOfNewPool);
  }

  /// Verifies the pool in blocks from position `verified`, until the second half of a block has nothing
  /// beyond chance or there is enough. Returns the length of the verified prefix.
  size_t verify_in_blocks(size_t verified, size_t block) {
    while (verified < pool_.size()) {
      verified = std::min(pool_.size(), verified + block);
      const auto done = std::span(pool_).first(verified);
      verify_all(verifier_, done);

      const size_t found = count_pictures(done, is_beyond_chance);
      const bool still_coming =
          std::ranges::any_of(done.last(std::min(verified, block / 2)), is_beyond_chance);
      if (!still_coming || found >= std::max(kLeastMatchesSought, options_.top)) break;
    }
    return verified;
  }

  float points_of(const Ranked& ranked) const {
    return points_[ranked.photo] + likeness_points(ranked.photo) +
           (options_.no_colour ? 0 : colour_(ranked.photo)) +
           kPointsPerEvidence * std::max(0.0F, ranked.verdict.evidence - kChanceEvidence) +
           kPointsPerInlier * ranked.verdict.probability * static_cast<float>(ranked.verdict.inliers);
  }

  void rescore(std::span<Ranked> ranking) const {
    for (Ranked& ranked : ranking) ranked.score = score_of(points_of(ranked), ranked.verdict);
    sort_ranking(snapshot_, ranking);
  }

  /// Later matches rank below earlier ones, so a search can stop as soon as it has enough of them.
  void append_matches(std::span<const Ranked> later) {
    for (Ranked match : later) {
      const float ceiling = 0.5F + 0.999F * (matches_.back().score - 0.5F);
      match.score = std::min(score_of(1 + points_of(match), match.verdict), ceiling);
      matches_.push_back(std::move(match));
    }
  }

  /// Adds the matches that the match graph leads to, and makes a new pool of what is like them.
  void walk() {
    const std::vector<Ranked> unconfirmed = verified_of_pool();
    Walk walk =
        walk_match_graph({snapshot_, verifier_, query_.area, candidates_, score_words_, matches_, unconfirmed,
                          matches_lacking(), uses_embedding() ? query_.embedding.model : 0});
    if (walk.points.empty()) return;
    // A match shows more than a region does, so its colours are not those of the region.
    for (size_t i = 0, accepted = 0; i < matches_.size() && accepted < kColourExamples && !options_.region;
         ++i) {
      if (verifier_.is_query(matches_[i].photo)) continue;
      colour_.accept(matches_[i].photo);
      ++accepted;
    }
    append_matches(walk.matches);
    if (matches_lacking() == 0) return pool_.clear();

    std::ranges::transform(points_, walk.points, points_.begin(), std::plus());
    renew_pool(std::move(walk.unconfirmed));
    append_matches(take_matches(pool_));
  }

  const Snapshot& snapshot_;
  const PreparedQuery& query_;
  std::span<const ItemId> candidates_;
  const SearchOptions& options_;
  size_t depth_;
  const VariantScorer& score_words_;
  const Verifier& verifier_;
  ColourPoints colour_;
  Scores points_;    ///< for the query's words, and later from the match graph too
  Scores likeness_;  ///< by the embedding, if there is one
  float likeness_weight_ = 0;
  std::vector<Ranked> matches_;
  std::vector<Ranked> pool_;  ///< the best of the other photos
};

}  // namespace

std::vector<Ranked> instance_search(const Snapshot& snapshot, const Verifier& verifier,
                                    std::span<const ItemId> candidates, const SearchOptions& options,
                                    size_t depth, const VariantScorer& score_words) {
  if (candidates.empty()) return {};
  return Search(snapshot, verifier, candidates, options, depth, score_words).finish();
}

}  // namespace bow
