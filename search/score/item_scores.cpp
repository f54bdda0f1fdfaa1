#include "bow/search/score/item_scores.h"

#include "bow/search/score/hits.h"

namespace bow {

ItemScorer::ItemScorer(const Snapshot& snapshot, const QueryTerms& query, std::vector<float> rarities,
                       float least_cosine)
    : snapshot_(snapshot),
      query_(query),
      matcher_(query, snapshot.vocabulary().posting_lists()),
      rarities_(std::move(rarities)),
      least_cosine_(least_cosine) {}

float ItemScorer::operator()(ItemId item) const {
  const LocalFeatures features = snapshot_.features(item, matcher_.words());
  std::vector<Vote> votes;
  for (const Hit& hit : matcher_.hits(features, least_cosine_)) {
    const QueryTerm& term = query_.terms[hit.term];
    votes.push_back({term.keypoint, features.keypoints[hit.signature],
                     vote_weight(term.weight * rarities_[hit.term], hit.cosine)});
  }
  return VoteCounter(Extent(query_.size)).score(votes, Extent(snapshot_.item_size(item))) *
         size_factor(snapshot_.feature_count(item));
}

}  // namespace bow
