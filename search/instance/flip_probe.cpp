#include "bow/search/instance/flip_probe.h"

#include <algorithm>

#include "bow/base/parallel.h"

namespace bow {
namespace {

// A flipped copy has so many features in common with its original that the best few are enough to find it.
constexpr size_t kProbeFeatures = 300;
constexpr size_t kProbePhotos = 3;
// A symmetric facade or pattern matches its own mirror image, but with less evidence than this.
constexpr float kClearEvidence = 60;
// Trying three more transforms makes a chance match likelier, so they need more evidence.
constexpr float kLeastEvidenceWhenFlipped = 1.5F * kLeastEvidence;

}  // namespace

std::vector<QueryVariant> flip_probe(const Snapshot& snapshot, const PreparedQuery& query,
                                     std::span<const Ranked> found, std::span<const ItemId> candidates,
                                     const VariantScorer& score_words) {
  float best_evidence = 0;
  for (const Ranked& ranked : found) {
    // Ignore copies of the query: a mirrored query matches its own copies without any flip.
    if (ranked.verdict.match && !ranked.verdict.copy)
      best_evidence = std::max(best_evidence, ranked.verdict.evidence);
  }
  if (best_evidence >= kClearEvidence || query.stored) return {};
  Features best = query.features;
  best.keypoints.resize(std::min(kProbeFeatures, best.keypoints.size()));
  best.descriptors.resize(best.keypoints.size());
  std::array<std::optional<QueryVariant>, kQueryTransforms.size()> promising;
  parallel_for(promising.size(), [&](size_t i) {
    const QueryTransform transform = kQueryTransforms[i];
    if (std::ranges::any_of(query.variants,
                            [&](const QueryVariant& variant) { return variant.transform == transform; }))
      return;
    const PreparedQuery probe{query.vocabulary,
                              query.area,
                              {variant_of(best, transform, snapshot.vocabulary())},
                              {},
                              query.content};
    std::vector<Ranked> ranking = best_of(snapshot, candidates, score_words(probe.variants[0]), kProbePhotos);
    const Verifier verifier(snapshot, probe);
    verify_all(verifier, ranking);
    const auto is_promising = [&](const Ranked& ranked) {
      return !verifier.is_query(ranked.photo) &&
             ranked.verdict.evidence >= std::max(kLeastEvidenceWhenFlipped, best_evidence / 2);
    };
    if (std::ranges::any_of(ranking, is_promising))
      promising[i] = variant_of(query.features, transform, snapshot.vocabulary());
  });
  std::vector<QueryVariant> variants;
  for (std::optional<QueryVariant>& variant : promising) {
    if (variant) variants.push_back(std::move(*variant));
  }
  return variants;
}

}  // namespace bow
