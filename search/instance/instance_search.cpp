#include "bow/search/instance/instance_search.h"

#include <algorithm>
#include <cmath>

#include "bow/search/instance/flip_probe.h"
#include "bow/search/score/colour_similarity.h"

namespace bow {
namespace {

// Each stage adds points to a photo. One point is one standard deviation of the word scores of unrelated
// photos.
/// The points for identical colours. A clear geometric match earns far more.
constexpr float kColourPoints = 12;
/// Chance explains this many inliers. Each further inlier earns one point.
constexpr int kChanceInliers = 3;
/// The weight of the expanded query's word score, relative to the original query's.
constexpr float kExpansionWeight = 0.4F;
/// The points that put a photo halfway up its range of scores; see finish().
constexpr float kPointsAtHalfScore = 40;

/// The later stages rerank this many photos, those with the best word scores.
constexpr size_t kPoolSize = 1000;
/// The photos verified per block in a small collection.
constexpr size_t kShortlist = 32;
/// This many of the best photos by word score are verified whatever their colours.
constexpr size_t kShortlistByWords = 12;
/// While matches keep turning up, verification goes on until it has this many, or `top` if that is more.
constexpr size_t kLeastMatchesSought = 100;
/// Query expansion uses this many of the best matches.
constexpr size_t kExpandingMatches = 4;
constexpr size_t kVerifiedAfterExpansion = 8;

/// Converts word scores to points by dividing by a robust standard deviation; a typical photo gets about
/// four. Most photos are unrelated to the query, so the median and the median absolute deviation describe
/// those.
void standardise(Scores& scores, const Snapshot& snapshot) {
  std::vector<float> values;
  values.reserve(snapshot.size());
  snapshot.for_each_item([&](ItemId photo) { values.push_back(scores[photo]); });
  const auto median = [&] {
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
  };
  const float typical = median();
  for (float& value : values) value = std::abs(value - typical);
  // The lower bounds apply when the median deviation is near zero: the index holds few photos or only copies,
  // or the vocabulary is so large that most photos have no word in common with the query.
  const float deviation = std::max({1.4826F * median(), typical / 4, 2e-5F});
  for (float& score : scores) score /= deviation;
}

float colour_points(const Appearance& a, const Appearance& b) {
  const float cosine = colour_similarity(a, b);
  return kColourPoints * cosine * cosine * cosine;
}

bool is_match(const Ranked& ranked) { return ranked.verdict.match; }

class Search {
 public:
  Search(const Snapshot& snapshot, const PreparedQuery& query, std::span<const ItemId> candidates,
         const SearchOptions& options, const BagScorer& score_words)
      : snapshot_(snapshot),
        query_(query),
        candidates_(candidates),
        options_(options),
        score_words_(score_words),
        word_points_(best_variant_scores(query, score_words)) {}

  std::vector<Ranked> run() {
    standardise(word_points_, snapshot_);
    points_ = word_points_;
    std::vector<Ranked> pool =
        best_of(snapshot_, candidates_, word_points_, std::max(kPoolSize, options_.top));
    add_colour(pool, {&query_.appearance});
    if (options_.no_verify) return finish(std::move(pool));

    // Colour can demote a grey or dark copy, so the best photos by word score stay at the front.
    sort_ranking(snapshot_, std::span(pool).subspan(std::min(kShortlistByWords, pool.size())));
    const Verifier verifier(snapshot_, query_);
    // In a larger collection more photos outrank a weak match by chance, so the shortlist is longer.
    const auto doublings = static_cast<size_t>(std::log2(1 + candidates_.size() / 2000));
    const size_t shortlist = kShortlist + kShortlist * doublings / 2;
    size_t verified = verify_in_blocks(verifier, pool, 0, shortlist);
    const auto is_other_match = [&](const Ranked& ranked) {
      return is_match(ranked) && !verifier.is_query(ranked.photo);
    };
    if (verified == shortlist && std::ranges::none_of(std::span(pool).first(verified), is_other_match))
      verified = verify_in_blocks(verifier, pool, verified, shortlist);  // no match yet: try one more block
    if (!options_.no_expand && expand(verifier, pool, verified))
      verified = verify_in_blocks(verifier, pool, verified, kVerifiedAfterExpansion);
    for (Ranked& ranked : std::span(pool).first(verified)) {
      if (ranked.verdict.match)
        ranked.score = points_[ranked.photo];  // expansion must not reorder the matches
      // Cap the inliers by the evidence, so that those of a repeated pattern earn nothing.
      const float inliers =
          std::min(static_cast<float>(ranked.verdict.inliers), kChanceInliers + 3 * ranked.verdict.evidence);
      ranked.score += std::max(0.0F, inliers - kChanceInliers) +
                      (verifier.is_query(ranked.photo) ? 100 * kPointsAtHalfScore : 0);
    }
    return finish(std::move(pool));
  }

 private:
  /// Adds each photo's colour points against the most similar of `appearances`. The first of these is the
  /// query's own, and only its points go into points_.
  void add_colour(std::span<Ranked> ranking, const std::vector<const Appearance*>& appearances) {
    if (options_.no_colour) return;
    for (Ranked& ranked : ranking) {
      const Appearance& appearance = snapshot_.appearance(ranked.photo);
      float best = colour_points(*appearances[0], appearance);
      points_[ranked.photo] = word_points_[ranked.photo] + best;
      for (const Appearance* other : std::span(appearances).subspan(1))
        best = std::max(best, colour_points(*other, appearance));
      ranked.score += best;
    }
  }

  /// Verifies `pool` in blocks from position `verified`, until the second half of a block has no match or
  /// there are enough matches. Returns the length of the verified prefix.
  size_t verify_in_blocks(const Verifier& verifier, std::span<Ranked> pool, size_t verified,
                          size_t block) const {
    while (verified < pool.size()) {
      verified = std::min(pool.size(), verified + block);
      const auto done = pool.first(verified);
      verify_all(verifier, done);

      const auto matches = static_cast<size_t>(std::ranges::count_if(done, is_match));
      const bool has_recent_match = std::ranges::any_of(done.last(std::min(verified, block / 2)), is_match);
      if (!has_recent_match || matches >= std::max(kLeastMatchesSought, options_.top)) break;
    }
    return verified;
  }

  /// Query expansion (Chum and others, 2007): searches again with the words of the best matches, and reranks
  /// the unverified rest of the pool. Returns whether the query was expanded.
  bool expand(const Verifier& verifier, std::vector<Ranked>& pool, size_t verified) {
    std::vector<Ranked> matches;
    for (const Ranked& ranked : std::span(pool).first(verified)) {
      if (ranked.verdict.match && !verifier.is_query(ranked.photo))
        matches.push_back({ranked.photo, ranked.verdict.evidence, {}, {}});
    }
    // Do not expand a region query: its matches also show things outside the region.
    if (matches.empty() || options_.region) return false;
    sort_ranking(snapshot_, matches);
    matches.resize(std::min(matches.size(), kExpandingMatches));
    Bag joined;
    std::vector<const Appearance*> appearances = {&query_.appearance};
    for (const Ranked& match : matches) {
      const Bag bag = snapshot_.bag(match.photo);
      joined.words.insert(joined.words.end(), bag.words.begin(), bag.words.end());
      joined.counts.insert(joined.counts.end(), bag.counts.begin(), bag.counts.end());
      joined.signatures.insert(joined.signatures.end(), bag.signatures.begin(), bag.signatures.end());
      appearances.push_back(&snapshot_.appearance(match.photo));
    }
    Scores scores = score_words_(joined);
    standardise(scores, snapshot_);
    for (size_t photo = 0; photo < scores.size(); ++photo)
      scores[photo] = word_points_[photo] + kExpansionWeight * scores[photo];

    pool.resize(verified);
    std::vector<uint8_t> seen(scores.size());
    for (Ranked& ranked : pool) {
      ranked.score = scores[ranked.photo];
      seen[ranked.photo] = 1;
    }
    for (Ranked& ranked : best_of(snapshot_, candidates_, scores, std::max(kPoolSize, options_.top))) {
      if (seen[ranked.photo] == 0) pool.push_back(std::move(ranked));
    }
    add_colour(pool, appearances);
    sort_ranking(snapshot_, std::span(pool).subspan(verified));
    return true;
  }

  /// Converts points to final scores, above 0.5 for matches and below 0.5 for other photos, and sorts by
  /// them.
  std::vector<Ranked> finish(std::vector<Ranked> pool) const {
    for (Ranked& ranked : pool) {
      ranked.score =
          (ranked.score / (ranked.score + kPointsAtHalfScore) + (ranked.verdict.match ? 1.0F : 0.0F)) / 2;
    }
    sort_ranking(snapshot_, pool);
    return pool;
  }

  const Snapshot& snapshot_;
  const PreparedQuery& query_;
  std::span<const ItemId> candidates_;
  const SearchOptions& options_;
  const BagScorer& score_words_;
  Scores word_points_;
  Scores points_;  ///< word and colour points, without query expansion
};

}  // namespace

std::vector<Ranked> instance_search(const Snapshot& snapshot, const PreparedQuery& query,
                                    std::span<const ItemId> candidates, const SearchOptions& options,
                                    const BagScorer& score_words) {
  if (candidates.empty()) return {};
  std::vector<Ranked> pool = Search(snapshot, query, candidates, options, score_words).run();
  const std::vector<QueryVariant> variants = options.no_verify
                                                 ? std::vector<QueryVariant>()
                                                 : flip_probe(snapshot, query, pool, candidates, score_words);
  if (!variants.empty()) {
    PreparedQuery with_flips = query;
    with_flips.variants.insert(with_flips.variants.end(), variants.begin(), variants.end());
    pool = Search(snapshot, with_flips, candidates, options, score_words).run();
  }
  pool.resize(std::min(pool.size(), options.top));
  return pool;
}

}  // namespace bow
