#include "bow/search/verify/feature_matches.h"

#include <algorithm>
#include <cmath>

#include "bow/base/support/buckets.h"
#include "bow/search/score/hits.h"

namespace bow {
namespace {

/// The least cosine of a match, if a feature of the photo meets one term of the query on average. Chance gets
/// further the more it meets, by kCosinePerDoubling.
constexpr float kLeastMatchCosine = 0.38F;
constexpr float kCosinePerDoubling = 0.035F;
/// Query features within this much of the best cosine count towards a match's ambiguity.
constexpr float kAmbiguityMargin = 0.1F;
/// A match this ambiguous belongs to a repeated pattern and gives no reliable position, so it is dropped.
constexpr int kAmbiguityOfAPattern = 8;

}  // namespace

FeatureMatcher::FeatureMatcher(const QueryTerms& query, size_t words)
    : query_(query),
      starts_(Buckets(query.terms.size(), words, [&](size_t i) { return query.terms[i].word; }).starts),
      words_(words) {
  for (const QueryTerm& term : query.terms) words_[term.word] = 1;
  const float terms_per_word = static_cast<float>(query.terms.size()) / static_cast<float>(words);
  least_cosine_ = kLeastMatchCosine + kCosinePerDoubling * std::clamp(std::log2(terms_per_word), -3.0F, 4.0F);
}

std::vector<FeatureMatch> FeatureMatcher::match(const LocalFeatures& photo, Extent extent) const {
  const std::vector<Hit> hits = find_hits(query_.terms, starts_, photo, least_cosine_);
  const Extent query_extent(query_.size);
  std::vector<FeatureMatch> matches;
  matches.reserve(hits.size());
  for (auto first = hits.begin(), end = first; first != hits.end(); first = end) {
    end = std::find_if(first, hits.end(), [&](const Hit& hit) { return hit.signature != first->signature; });
    const Hit best = *std::ranges::max_element(first, end, {}, &Hit::cosine);
    const auto ambiguity = static_cast<int>(std::count_if(
        first, end, [&](const Hit& hit) { return hit.cosine >= best.cosine - kAmbiguityMargin; }));
    if (ambiguity >= kAmbiguityOfAPattern) continue;
    const PackedKeypoint from = query_.terms[best.term].keypoint;
    const PackedKeypoint to = photo.keypoints[best.signature];
    matches.push_back({query_extent(from), extent(to), to.scale_step() - from.scale_step(),
                       to.angle_step() - from.angle_step(), from.scale_step(), photo.words[best.signature],
                       best.cosine, ambiguity});
  }
  const Buckets order(matches.size(), 64, [&](size_t i) {
    return static_cast<int>(32 * std::max(0.0F, 1 - matches[i].cosine)) +
           3 * std::min(matches[i].ambiguity - 1, 4);
  });
  return picked(matches, order.members);
}

}  // namespace bow
