#include "bow/search/pairing/neighbours.h"

#include <algorithm>

#include "bow/base/support/buckets.h"
#include "bow/search/score/hits.h"
#include "bow/search/score/votes.h"
#include "bow/vocab/reconstruct.h"

namespace bow {
namespace {

float knob(const char* name, float value) { return getenv(name) ? atof(getenv(name)) : value; }

/// Chance seldom gives a photo this score in the table, so it is worth scoring with all its features.
const float kPromisingScore = knob("PROM", 1.0F) * kScoreOfAVote;
/// Up to this many times as many as are wanted are scored so.
constexpr size_t kRescoredPerWanted = 2;
constexpr float kClearScore = 6 * kScoreOfAVote;
const float kPromisingFlippedScore = knob("FLIP", 1.0F) * kScoreOfAVote;
constexpr size_t kMostFlipped = 8;
constexpr size_t kFlippedQueryFeatures = 800;

/// Gives each the score that a search with the stored words of `member` would.
void rescore(const SignatureTable& table, MemberId member, std::span<Scored> others) {
  if (others.empty()) return;
  const Snapshot& snapshot = table.snapshot();
  const ItemId photo = table.members()[member];
  const QueryTerms query =
      terms_of(snapshot.features(photo), snapshot.item_size(photo), snapshot.vocabulary());
  const FeatureMatcher matcher(query, snapshot.vocabulary().posting_lists());
  const float least_cosine =
      least_vote_cosine(snapshot.vocabulary(), table.members().size(), query.terms.size());
  VoteCounter counter{Extent(query.size)};
  for (Scored& other : others) {
    const ItemId item = table.members()[other.member];
    const LocalFeatures features = snapshot.features(item, matcher.words());
    std::vector<Vote> votes;
    for (const Hit& hit : matcher.hits(features, least_cosine)) {
      const QueryTerm& term = query.terms[hit.term];
      votes.push_back({term.keypoint, features.keypoints[hit.signature],
                       vote_weight(term.weight * table.rarity(term.word), hit.cosine)});
    }
    other.score =
        counter.score(votes, Extent(snapshot.item_size(item))) * size_factor(snapshot.feature_count(item));
  }
  sort_scored(others);
}

/// Takes from the ranking at geometrically growing depths, so that of any two groups of near copies, the
/// photos of the smaller group reach the larger one.
void reach_far(std::span<Scored> ranking, size_t count) {
  std::vector<Scored> far;
  for (size_t depth = count; count >= 4 && depth < ranking.size();) {
    depth = std::min(ranking.size(), depth + depth / 2);
    if (ranking[depth - 1].score < kClearScore) break;
    far.push_back(ranking[depth - 1]);
  }
  const auto taken = static_cast<ptrdiff_t>(std::min(far.size(), count / 4));
  if (taken > 0)
    std::copy(far.end() - taken, far.end(), ranking.begin() + static_cast<ptrdiff_t>(count) - taken);
}

}  // namespace

std::vector<Scored> flipped_neighbours(const SignatureTable& table, MemberId member, QueryTransform flip,
                                       std::span<const Scored> plain) {
  std::vector<Scored> found = table.similar_to(member, flip);
  found.resize(std::min(found.size(), kMostFlipped));
  // A symmetric facade finds its own mirror image, but far better as it is.
  constexpr float kHandicap = 8;
  std::erase_if(found, [&](const Scored& flipped) {
    const auto same = std::ranges::find(plain, flipped.member, &Scored::member);
    return flipped.score < kPromisingFlippedScore ||
           (same != plain.end() && same->score > kHandicap * flipped.score);
  });
  return found;
}

std::vector<Scored> neighbours_of(const SignatureTable& table, MemberId member, size_t count,
                                  bool to_verify) {
  std::vector<Scored> ranking = table.similar_to(member);
  std::vector<Scored> flipped;
  for (const QueryTransform flip :
       std::span(kQueryTransforms).subspan(to_verify ? 1 : kQueryTransforms.size()))
    std::ranges::move(flipped_neighbours(table, member, flip, ranking), std::back_inserter(flipped));
  if (!table.is_exhaustive()) {
    const auto promising = static_cast<size_t>(
        std::ranges::count_if(ranking, [](const Scored& other) { return other.score >= kPromisingScore; }));
    rescore(table, member, std::span(ranking).first(std::min(promising, kRescoredPerWanted * count)));
    if (to_verify) ranking.resize(promising);
  }
  reach_far(ranking, count);
  ranking.resize(std::min(ranking.size(), count));
  // A flipped photo takes the place of the weakest other.
  for (const Scored& other : flipped) {
    std::erase_if(ranking, [&](const Scored& known) { return known.member == other.member; });
    if (ranking.size() == count) ranking.pop_back();
    ranking.insert(ranking.begin(), other);
  }
  return ranking;
}

PreparedQuery flipped_query(const Snapshot& snapshot, ItemId photo, std::span<const QueryTransform> flips) {
  PreparedQuery query = query_from_index(snapshot, photo);
  if (flips.empty()) return query;
  const Features features =
      reconstruct_features(query.variants[0].terms, snapshot.vocabulary(), kFlippedQueryFeatures);
  for (const QueryTransform flip : flips)
    query.variants.push_back(variant_of(features, flip, snapshot.vocabulary()));
  return query;
}

}  // namespace bow
