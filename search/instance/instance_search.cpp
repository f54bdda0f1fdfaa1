#include "bow/search/instance/instance_search.h"

#include <algorithm>
#include <cmath>

#include "bow/search/instance/flip_probe.h"
#include "bow/search/score/colour_similarity.h"

namespace bow {
namespace {

// The stages add up points. A point is one standard deviation of the word scores of unrelated photos.
constexpr float kColourPoints =
    12;  // for identical colours; next to the points of a clear match, it is nothing
constexpr int kChanceInliers = 3;  // each further inlier is a point
constexpr float kExpansionShare = 0.4F;
constexpr float kPointsAtHalfScore = 40;

constexpr size_t kPool = 1000;  // the best by words, which the later stages reorder
constexpr size_t kShortlist = 32;
constexpr size_t kShortlistByWords = 12;
constexpr size_t kLeastMatchesSought = 100;
constexpr size_t kExpandingMatches = 4;
constexpr size_t kVerifiedAfterExpansion = 8;

/// Scores as points above zero, where the typical photo has about four. Most photos are unrelated to any
/// query, so the median and the median deviation describe those.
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
  // The floors serve an index of a few photos or of copies, and a vocabulary so large that most share no
  // word.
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
        words_(best_variant_scores(query, score_words)) {}

  std::vector<Ranked> run() {
    standardise(words_, snapshot_);
    points_ = words_;
    std::vector<Ranked> pool = best_of(snapshot_, candidates_, words_, std::max(kPool, options_.top));
    add_colour(pool, {&query_.appearance});
    if (options_.no_verify) return finish(std::move(pool));

    // Colour may have pushed back a grey or dark copy, so the best by words keep their place in the queue.
    sort_ranking(snapshot_, std::span(pool).subspan(std::min(kShortlistByWords, pool.size())));
    const Verifier verifier(snapshot_, query_);
    // The more photos, the more of them get ahead of a faint match by chance.
    const auto doublings = static_cast<size_t>(std::log2(1 + candidates_.size() / 2000));
    const size_t shortlist = kShortlist + kShortlist * doublings / 2;
    size_t verified = verify_in_blocks(verifier, pool, 0, shortlist);
    const auto is_other_match = [&](const Ranked& ranked) {
      return is_match(ranked) && !verifier.is_query(ranked.photo);
    };
    if (verified == shortlist && std::ranges::none_of(std::span(pool).first(verified), is_other_match))
      verified = verify_in_blocks(verifier, pool, verified, shortlist);  // a second look
    if (!options_.no_expand && expand(verifier, pool, verified))
      verified = verify_in_blocks(verifier, pool, verified, kVerifiedAfterExpansion);
    for (Ranked& ranked : std::span(pool).first(verified)) {
      if (ranked.verdict.match)
        ranked.score = points_[ranked.photo];  // expansion must not reorder the matches
      // Inliers that are no evidence, such as those of a pattern, earn nothing.
      const float inliers =
          std::min(static_cast<float>(ranked.verdict.inliers), kChanceInliers + 3 * ranked.verdict.evidence);
      ranked.score += std::max(0.0F, inliers - kChanceInliers) +
                      (verifier.is_query(ranked.photo) ? 100 * kPointsAtHalfScore : 0);
    }
    return finish(std::move(pool));
  }

 private:
  /// Adds the points of the most alike of `looks`. Those of the first go into points_ as well.
  void add_colour(std::span<Ranked> ranking, const std::vector<const Appearance*>& looks) {
    if (options_.no_colour) return;
    for (Ranked& ranked : ranking) {
      const Appearance& appearance = snapshot_.appearance(ranked.photo);
      float best = colour_points(*looks[0], appearance);
      points_[ranked.photo] = words_[ranked.photo] + best;
      for (const Appearance* other : std::span(looks).subspan(1))
        best = std::max(best, colour_points(*other, appearance));
      ranked.score += best;
    }
  }

  /// Verifies `pool` from `verified` on, a block at a time. Returns how many, from its front, are then
  /// verified.
  size_t verify_in_blocks(const Verifier& verifier, std::span<Ranked> pool, size_t verified,
                          size_t block) const {
    while (verified < pool.size()) {
      verified = std::min(pool.size(), verified + block);
      const auto done = pool.first(verified);
      verify_all(verifier, done);

      const auto matches = static_cast<size_t>(std::ranges::count_if(done, is_match));
      const bool still_coming = std::ranges::any_of(done.last(std::min(verified, block / 2)), is_match);
      if (!still_coming || matches >= std::max(kLeastMatchesSought, options_.top)) break;
    }
    return verified;
  }

  /// Searches again with the words of the best matches (Chum and others, 2007), and ranks the unverified rest
  /// of the pool anew. Returns whether there was a match to do it with.
  bool expand(const Verifier& verifier, std::vector<Ranked>& pool, size_t verified) {
    std::vector<Ranked> matches;
    for (const Ranked& ranked : std::span(pool).first(verified)) {
      if (ranked.verdict.match && !verifier.is_query(ranked.photo))
        matches.push_back({ranked.photo, ranked.verdict.evidence, {}, {}});
    }
    // What else a match shows is not what a region asks for.
    if (matches.empty() || options_.region) return false;
    sort_ranking(snapshot_, matches);
    matches.resize(std::min(matches.size(), kExpandingMatches));
    Bag joined;
    std::vector<const Appearance*> looks = {&query_.appearance};
    for (const Ranked& match : matches) {
      const Bag bag = snapshot_.bag(match.photo);
      joined.words.insert(joined.words.end(), bag.words.begin(), bag.words.end());
      joined.counts.insert(joined.counts.end(), bag.counts.begin(), bag.counts.end());
      joined.signatures.insert(joined.signatures.end(), bag.signatures.begin(), bag.signatures.end());
      looks.push_back(&snapshot_.appearance(match.photo));
    }
    Scores scores = score_words_(joined);
    standardise(scores, snapshot_);
    for (size_t photo = 0; photo < scores.size(); ++photo)
      scores[photo] = words_[photo] + kExpansionShare * scores[photo];

    pool.resize(verified);
    std::vector<uint8_t> seen(scores.size());
    for (Ranked& ranked : pool) {
      ranked.score = scores[ranked.photo];
      seen[ranked.photo] = 1;
    }
    for (Ranked& ranked : best_of(snapshot_, candidates_, scores, std::max(kPool, options_.top))) {
      if (seen[ranked.photo] == 0) pool.push_back(std::move(ranked));
    }
    add_colour(pool, looks);
    sort_ranking(snapshot_, std::span(pool).subspan(verified));
    return true;
  }

  /// Points become scores: above one half for a match, and below it for the rest.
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
  Scores words_;
  Scores points_;  ///< of the query's own words and colour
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
    PreparedQuery wider = query;
    wider.variants.insert(wider.variants.end(), variants.begin(), variants.end());
    pool = Search(snapshot, wider, candidates, options, score_words).run();
  }
  pool.resize(std::min(pool.size(), options.top));
  return pool;
}

}  // namespace bow
