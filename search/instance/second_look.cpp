#include "bow/search/instance/second_look.h"

#include <algorithm>

namespace bow {
namespace {

// A print of the same picture shares so much that its best features are enough to tell.
constexpr size_t kGlanceFeatures = 400;
constexpr size_t kGlancePhotos = 4;
// A facade or a pattern is symmetric enough to match its own mirror image with less than this.
constexpr float kClearEvidence = 60;
// Three more guises give chance three more tries.
constexpr float kLeastEvidenceInDisguise = 1.5F * kLeastEvidence;

}  // namespace

std::vector<View> promising_views(const Snapshot& snapshot, const Query& query, std::span<const Ranked> found,
                                  std::span<const PhotoId> candidates, const WordScorer& score_words) {
  float so_far = 0;
  for (const Ranked& ranked : found) {
    // A copy of the query is the wrong way round if the query is.
    if (ranked.verdict.match && !ranked.verdict.copy) so_far = std::max(so_far, ranked.verdict.evidence);
  }
  if (so_far >= kClearEvidence || query.stored) return {};
  Features best = query.features;
  best.keypoints.resize(std::min(kGlanceFeatures, best.keypoints.size()));
  best.descriptors.resize(best.keypoints.size());
  std::vector<View> views;
  for (const Guise guise : kGuises) {
    if (std::ranges::any_of(query.views, [&](const View& view) { return view.guise == guise; })) continue;
    const Query glance{"", query.area, {view_of(best, guise, snapshot.vocabulary())}, {}, query.content};
    std::vector<Ranked> ranking =
        best_of(snapshot, candidates, score_words(glance.views[0].bag), kGlancePhotos);
    const Verifier verifier(snapshot, glance);
    verify_all(verifier, ranking);
    const auto is_promising = [&](const Ranked& ranked) {
      return !verifier.is_query(ranked.photo) &&
             ranked.verdict.evidence >= std::max(kLeastEvidenceInDisguise, so_far / 2);
    };
    if (std::ranges::any_of(ranking, is_promising))
      views.push_back(view_of(query.features, guise, snapshot.vocabulary()));
  }
  return views;
}

}  // namespace bow
