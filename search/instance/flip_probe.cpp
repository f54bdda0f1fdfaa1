#include "bow/search/instance/flip_probe.h"

#include <algorithm>

namespace bow {
namespace {

// A print of the same picture shares so much that its best features are enough to tell.
constexpr size_t kProbeFeatures = 400;
constexpr size_t kProbePhotos = 4;
// A facade or a pattern is symmetric enough to match its own mirror image with less than this.
constexpr float kClearEvidence = 60;
// Three more guises give chance three more tries.
constexpr float kLeastEvidenceWhenFlipped = 1.5F * kLeastEvidence;

}  // namespace

std::vector<QueryVariant> flip_probe(const Snapshot& snapshot, const Query& query,
                                     std::span<const Ranked> found, std::span<const PhotoId> candidates,
                                     const WordScorer& score_words) {
  float so_far = 0;
  for (const Ranked& ranked : found) {
    // A copy of the query is the wrong way round if the query is.
    if (ranked.verdict.match && !ranked.verdict.copy) so_far = std::max(so_far, ranked.verdict.evidence);
  }
  if (so_far >= kClearEvidence || query.stored) return {};
  Features best = query.features;
  best.keypoints.resize(std::min(kProbeFeatures, best.keypoints.size()));
  best.descriptors.resize(best.keypoints.size());
  std::vector<QueryVariant> variants;
  for (const QueryTransform transform : kQueryTransforms) {
    if (std::ranges::any_of(query.variants,
                            [&](const QueryVariant& variant) { return variant.transform == transform; }))
      continue;
    const Query probe{
        "", query.area, {variant_of(best, transform, snapshot.vocabulary())}, {}, query.content};
    std::vector<Ranked> ranking =
        best_of(snapshot, candidates, score_words(probe.variants[0].bag), kProbePhotos);
    const Verifier verifier(snapshot, probe);
    verify_all(verifier, ranking);
    const auto is_promising = [&](const Ranked& ranked) {
      return !verifier.is_query(ranked.photo) &&
             ranked.verdict.evidence >= std::max(kLeastEvidenceWhenFlipped, so_far / 2);
    };
    if (std::ranges::any_of(ranking, is_promising))
      variants.push_back(variant_of(query.features, transform, snapshot.vocabulary()));
  }
  return variants;
}

}  // namespace bow
