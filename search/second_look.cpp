#include "bow/search/second_look.h"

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

float best_evidence(const Snapshot& snapshot, const Query& query, std::span<const Ranked> ranking) {
  float best = 0;
  for (const Ranked& ranked : ranking) {
    if (ranked.verdict.match && snapshot.identity(ranked.photo).content != query.content)
      best = std::max(best, ranked.verdict.evidence);
  }
  return best;
}

}  // namespace

std::vector<View> promising_views(const Snapshot& snapshot, const Query& query, std::span<const Ranked> found,
                                  std::span<const PhotoId> candidates, const WordScorer& score_words) {
  const float so_far = best_evidence(snapshot, query, found);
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
    verify_all(Verifier(snapshot, glance), ranking);
    if (best_evidence(snapshot, query, ranking) >= std::max(kLeastEvidenceInDisguise, so_far / 2))
      views.push_back(view_of(query.features, guise, snapshot.vocabulary()));
  }
  return views;
}

}  // namespace bow
