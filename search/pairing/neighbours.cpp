#include "bow/search/pairing/neighbours.h"

#include <algorithm>
#include <unordered_map>

#include "bow/base/support/buckets.h"
#include "bow/search/score/item_scores.h"
#include "bow/vocab/reconstruct.h"

namespace bow {
namespace {

/// Chance seldom gives a photo this score in the table, so it is worth scoring with all its features.
constexpr float kPromisingScore = kScoreOfAVote;
/// How many photos get that full score, for each neighbour that is wanted.
constexpr size_t kRescoredPerWanted = 2;
/// The neighbours of a photo with a clear score are promising too. In each round this many of them get the
/// full score, for each that is wanted. A round builds on the last, and finds far fewer new candidates.
constexpr size_t kRescoredOfRelated = 5;
constexpr int kRefiningRounds = 3;
constexpr float kLeastHint = 0.1F;
/// Photos with the first of these scores show the same thing, and those with the second are near copies.
constexpr float kClearScore = 6 * kScoreOfAVote;
constexpr float kNearCopyScore = 60 * kScoreOfAVote;
constexpr float kPromisingFlippedScore = kScoreOfAVote;
constexpr size_t kMostFlipped = 8;

/// Gives each the score that a search with the stored words of `member` would.
void rescore(const SignatureTable& table, MemberId member, std::span<Scored> others) {
  if (others.empty()) return;
  const Snapshot& snapshot = table.snapshot();
  const ItemId photo = table.members()[member];
  const QueryTerms query =
      terms_of(snapshot.features(photo), snapshot.item_size(photo), snapshot.vocabulary());
  std::vector<float> rarities(query.terms.size());
  std::ranges::transform(query.terms, rarities.begin(),
                         [&](const QueryTerm& term) { return table.rarity(term.word); });
  const ItemScorer score(
      snapshot, query, std::move(rarities),
      least_vote_cosine(snapshot.vocabulary(), table.members().size(), query.terms.size()));
  for (Scored& other : others) other.score = score(table.members()[other.member]);
  sort_scored(others);
}

/// The candidates that the table gives for one photo.
struct Shortlist {
  std::vector<Scored> ranking;
  bool is_final = false;       ///< whether its order is good enough as it is
  uint32_t rescored = 0;       ///< how many at its start have their full score
  std::vector<Scored> forced;  ///< far and flipped neighbours, which take the places of the weakest others
};

Shortlist look_up(const SignatureTable& table, MemberId member, size_t count, bool to_verify,
                  const RankingVisitor& visit) {
  std::vector<Scored> ranking = table.similar_to(member);
  if (visit) visit(member, ranking);
  Shortlist shortlist;
  std::vector<Scored> flipped;
  for (const QueryTransform flip :
       std::span(kQueryTransforms).subspan(to_verify ? 1 : kQueryTransforms.size()))
    std::ranges::move(flipped_neighbours(table, member, flip, ranking), std::back_inserter(flipped));
  // Near copies need no finer order.
  const bool is_in_clump = ranking.size() > count && ranking[count - 1].score >= kNearCopyScore;
  shortlist.is_final = table.is_exhaustive() || is_in_clump;
  if (!shortlist.is_final) {
    const auto promising = static_cast<size_t>(
        std::ranges::count_if(ranking, [](const Scored& other) { return other.score >= kPromisingScore; }));
    shortlist.rescored = static_cast<uint32_t>(std::min(promising, kRescoredPerWanted * count));
    rescore(table, member, std::span(ranking).first(shortlist.rescored));
  }
  if (is_in_clump) shortlist.forced = far_neighbours(ranking, count / 4, count);
  // The last entry for a photo counts, so its best flip goes last.
  sort_scored(flipped);
  shortlist.forced.insert(shortlist.forced.end(), flipped.rbegin(), flipped.rend());
  const bool is_related = shortlist.rescored > 0 && ranking[0].score >= kClearScore;
  shortlist.ranking.assign(
      ranking.begin(),
      ranking.begin() +
          static_cast<ptrdiff_t>(std::min(ranking.size(), is_related ? kRescoredOfRelated * count : count)));
  return shortlist;
}

/// A photo that is related to any is likely to be related to their neighbours (Dong, Charikar and Li, 2011),
/// and to those that the table only hints at. These are the likeliest of them that have no full score yet.
std::vector<Scored> further_candidates(MemberId member, const Shortlist& shortlist,
                                       std::span<const std::vector<Scored>> related, size_t most) {
  if (shortlist.is_final || related[member].empty()) return {};
  std::unordered_map<MemberId, float> hints;
  for (const Scored& other : shortlist.ranking) hints[other.member] += other.score / kPromisingScore;
  for (const Scored& near : related[member]) {
    hints[near.member] += 1;
    for (const Scored& next : related[near.member])
      hints[next.member] += std::min(1.0F, std::min(near.score, next.score) / (2 * kClearScore));
  }
  hints.erase(member);
  for (const Scored& known : std::span(shortlist.ranking).first(shortlist.rescored))
    hints.erase(known.member);
  std::vector<Scored> candidates;
  candidates.reserve(hints.size());
  for (const auto& [other, hint] : hints) {
    if (hint >= kLeastHint) candidates.push_back({other, hint});
  }
  sort_scored(candidates);
  candidates.resize(std::min(candidates.size(), most));
  return candidates;
}

/// Gives up to `most` further candidates their full score. They take the place of those that have none, and
/// the best `most` are kept.
void refine(const SignatureTable& table, MemberId member, Shortlist& shortlist,
            std::span<const std::vector<Scored>> related, size_t most) {
  std::vector<Scored> further = further_candidates(member, shortlist, related, most);
  if (further.empty()) return;
  rescore(table, member, further);
  further.insert(further.end(), shortlist.ranking.begin(), shortlist.ranking.begin() + shortlist.rescored);
  sort_scored(further);
  further.resize(std::min(further.size(), most));
  shortlist.ranking.assign(further.begin(), further.end());
  shortlist.rescored = static_cast<uint32_t>(shortlist.ranking.size());
}

/// For each photo, the best `most` that it is clearly related to, whichever of the two found the other.
std::vector<std::vector<Scored>> related_photos(std::span<const Shortlist> shortlists, size_t most) {
  std::vector<std::vector<Scored>> related(shortlists.size());
  for (MemberId member = 0; member < shortlists.size(); ++member) {
    for (const Scored& other :
         std::span(shortlists[member].ranking).first(std::min<size_t>(shortlists[member].rescored, most))) {
      if (other.score < kClearScore) break;
      related[member].push_back(other);
      related[other.member].push_back({member, other.score});
    }
  }
  for (std::vector<Scored>& list : related) {
    std::ranges::stable_sort(list, {}, &Scored::member);
    list.erase(std::unique(list.begin(), list.end(),
                           [](const Scored& a, const Scored& b) { return a.member == b.member; }),
               list.end());
    sort_scored(list);
    list.resize(std::min(list.size(), most));
  }
  return related;
}

/// Puts `forced` in, at the cost of the weakest others.
void force_into(std::vector<Scored>& ranking, std::span<const Scored> forced, size_t count) {
  ranking.resize(std::min(ranking.size(), count));
  for (const Scored& other : forced) {
    std::erase_if(ranking, [&](const Scored& known) { return known.member == other.member; });
    if (ranking.size() == count) ranking.pop_back();
    ranking.insert(ranking.begin(), other);
  }
}

}  // namespace

std::vector<Scored> far_neighbours(std::span<const Scored> ranking, size_t most, size_t depth) {
  std::vector<Scored> far;
  while (most > 0 && depth < ranking.size()) {
    depth = std::min(ranking.size(), depth + depth / 2);
    if (ranking[depth - 1].score < kClearScore) break;
    far.push_back(ranking[depth - 1]);
  }
  far.erase(far.begin(), far.end() - static_cast<ptrdiff_t>(std::min(far.size(), most)));
  return far;
}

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

std::vector<std::vector<Scored>> find_neighbours(const SignatureTable& table, size_t count, bool to_verify,
                                                 const Monitor& monitor, const RankingVisitor& visit) {
  std::vector<Shortlist> shortlists(table.members().size());
  for_each_member(shortlists.size(), "Pairing", monitor, [&](MemberId member) {
    shortlists[member] = look_up(table, member, count, to_verify, visit);
  });
  for (int round = 0; round < kRefiningRounds; ++round) {
    const std::vector<std::vector<Scored>> related = related_photos(shortlists, count);
    for_each_member(shortlists.size(), "Refining pairs", monitor, [&](MemberId member) {
      refine(table, member, shortlists[member], related, kRescoredOfRelated * count);
    });
  }
  std::vector<std::vector<Scored>> neighbours(shortlists.size());
  for (MemberId member = 0; member < shortlists.size(); ++member) {
    Shortlist shortlist = std::move(shortlists[member]);
    std::vector<Scored>& ranking = neighbours[member] = std::move(shortlist.ranking);
    if (to_verify && !shortlist.is_final) ranking.resize(shortlist.rescored);
    sort_scored(ranking);
    std::erase_if(ranking, [](const Scored& other) { return other.score <= 0; });
    force_into(ranking, shortlist.forced, count);
    ranking.shrink_to_fit();
  }
  return neighbours;
}

PreparedQuery flipped_query(const Snapshot& snapshot, ItemId photo, std::span<const QueryTransform> flips,
                            size_t count) {
  PreparedQuery query = query_from_index(snapshot, photo);
  if (flips.empty()) return query;
  const Features features = reconstruct_features(query.variants[0].terms, snapshot.vocabulary(), count);
  for (const QueryTransform flip : flips)
    query.variants.push_back(variant_of(features, flip, snapshot.vocabulary()));
  return query;
}

}  // namespace bow
