#include "bow/search/instance/flip_probe.h"

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/vocab/reconstruct.h"

namespace bow {
namespace {

// A flipped copy has so many features in common with its original that the best few are enough to find it.
constexpr size_t kProbeFeatures = 300;
constexpr size_t kProbeWords = 2;
constexpr size_t kProbePhotos = 2;
/// The full search has more features, and may confirm what the probe leaves in doubt.
constexpr float kPromisingProbability = 0.1F;

Features best_features(const PreparedQuery& query, const Vocabulary& vocabulary, size_t count) {
  return query.stored ? reconstruct_features(query.variants[0].terms, vocabulary, count)
                      : best_features(query.features, count);
}

}  // namespace

std::vector<QueryVariant> flip_probe(const Snapshot& snapshot, const PreparedQuery& query,
                                     std::span<const ItemId> candidates, const VariantScorer& score_words) {
  const Vocabulary& vocabulary = snapshot.vocabulary();
  const Features best = best_features(query, vocabulary, kProbeFeatures);
  if (best.keypoints.empty()) return {};
  std::array<std::optional<QueryVariant>, kQueryTransforms.size()> promising;
  parallel_for(promising.size(), [&](size_t i) {
    const QueryTransform transform = kQueryTransforms[i];
    if (std::ranges::count(query.variants, transform, &QueryVariant::transform) > 0) return;
    const PreparedQuery probe{query.vocabulary,
                              query.area,
                              {variant_of(best, transform, vocabulary, kProbeWords)},
                              query.appearance,
                              query.content,
                              false,
                              {},
                              query.position,
                              query.tile};
    const Scores scores = score_words(probe.variants[0]);
    const Verifier verifier(snapshot, probe);
    const auto is_promising = [&](const Ranked& ranked) {
      if (ranked.score <= 0 || verifier.is_query(ranked.photo)) return false;
      const Verdict flipped = verifier.verify(ranked.photo);
      if (flipped.probability < kPromisingProbability) return false;
      // A symmetric facade matches its own mirror image, but far better as it is, even allowing for the few
      // features of the probe.
      const Verdict plain = Verifier(snapshot, query).verify(ranked.photo);
      return 3 * flipped.evidence > plain.evidence;
    };
    if (std::ranges::any_of(best_of(snapshot, candidates, scores, kProbePhotos), is_promising))
      promising[i] = variant_of(best_features(query, vocabulary, SIZE_MAX), transform, vocabulary);
  });
  std::vector<QueryVariant> variants;
  for (std::optional<QueryVariant>& variant : promising) {
    if (variant) variants.push_back(std::move(*variant));
  }
  return variants;
}

}  // namespace bow
