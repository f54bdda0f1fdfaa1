#include "bow/search/verify/feature_matches.h"

#include <algorithm>
#include <cmath>

#include "bow/base/support/buckets.h"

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
      words_(words),
      other_words_(words, 1) {
  for (const QueryTerm& term : query.terms) {
    words_[term.word] = 1;
    other_words_[term.word] = 0;
  }
  const float terms_per_word = static_cast<float>(query.terms.size()) / static_cast<float>(words);
  least_cosine_ = kLeastMatchCosine + kCosinePerDoubling * std::clamp(std::log2(terms_per_word), -3.0F, 4.0F);
}

TentativeMatches FeatureMatcher::match(const LocalFeatures& photo, Extent extent) const {
  const std::vector<Hit> hits = this->hits(photo, least_cosine_);
  TentativeMatches matches{Extent(query_.size), extent, least_cosine_, words_.size(), {}, {}};
  std::vector<FeatureMatch>& all = matches.all;
  all.reserve(hits.size());
  for (const Hit& hit : hits) {
    const PackedKeypoint from = query_.terms[hit.term].keypoint;
    const PackedKeypoint to = photo.keypoints[hit.signature];
    all.push_back({matches.query(from), extent(to), to.scale_step() - from.scale_step(),
                   to.angle_step() - from.angle_step(), from.scale_step(), photo.words[hit.signature],
                   hit.cosine, hit.signature});
  }
  std::vector<uint32_t> best;
  std::vector<int> doubts;
  for (auto first = all.begin(), end = first; first != all.end(); first = end) {
    end = std::find_if(first, all.end(),
                       [&](const FeatureMatch& match) { return match.feature != first->feature; });
    const auto nearest = std::ranges::max_element(first, end, {}, &FeatureMatch::cosine);
    const auto ambiguity = static_cast<int>(std::count_if(first, end, [&](const FeatureMatch& match) {
      return match.cosine >= nearest->cosine - kAmbiguityMargin;
    }));
    if (ambiguity >= kAmbiguityOfAPattern) continue;
    nearest->distinctive = ambiguity == 1;
    best.push_back(static_cast<uint32_t>(nearest - all.begin()));
    doubts.push_back(static_cast<int>(32 * std::max(0.0F, 1 - nearest->cosine)) +
                     3 * std::min(ambiguity - 1, 4));
  }
  matches.best =
      picked(all, picked(best, Buckets(best.size(), 64, [&](size_t i) { return doubts[i]; }).members));
  return matches;
}

}  // namespace bow
