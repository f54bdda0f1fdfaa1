#include "bow/search/verify/verdict.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bow/search/verify/evidence.h"

namespace bow {

bool is_overshadowed(const Verdict& verdict, float best_evidence) {
  constexpr float kConclusiveEvidence = 25;
  // A thumbnail has little evidence too, but its inliers are a large share of its features.
  constexpr float kSignificantInlierRatio = 0.15F;
  return verdict.evidence < std::min(kConclusiveEvidence, best_evidence / 10) && !verdict.copy &&
         verdict.inlier_ratio < kSignificantInlierRatio;
}

Verifier::Verifier(const Snapshot& snapshot, const PreparedQuery& query)
    : snapshot_(snapshot), query_(query), extent_({query.area.width, query.area.height}) {
  for (const QueryVariant& variant : query.variants)
    matchers_.emplace_back(variant.layout, extent_, snapshot.vocabulary().size());
}

Verifier::Fit Verifier::best_fit(ItemId photo) const {
  const LocalFeatures layout = snapshot_.layout(photo);
  const Extent extent(snapshot_.item_size(photo));
  Fit best;
  for (size_t i = 0; i < matchers_.size(); ++i) {
    const QueryVariant& variant = query_.variants[i];
    Fit fit{fit_plane(matchers_[i].match(layout, extent)), {}};
    const std::vector<FeatureMatch>& inliers = fit.plane.inliers;
    if (inliers.empty()) continue;
    Verdict& verdict = fit.verdict;
    verdict.transform = variant.transform;
    verdict.inliers = static_cast<int>(inliers.size());
    const size_t features = std::accumulate(variant.bag.counts.begin(), variant.bag.counts.end(), size_t{0});
    verdict.inlier_ratio =
        static_cast<float>(inliers.size()) / static_cast<float>(std::min(features, layout.keypoints.size()));
    verdict.evidence =
        evidence_of(inliers, verdict.inlier_ratio, {variant.layout, extent_}, {layout, extent});
    if (verdict.evidence >= best.verdict.evidence) best = std::move(fit);
  }
  return best;
}

Verdict Verifier::verify(ItemId photo) const {
  const Fit fit = best_fit(photo);
  const Size size = snapshot_.item_size(photo);
  const Extent extent(size);
  Verdict verdict = fit.verdict;
  if (is_query(photo)) {  // the query's own file matches, however few features it has
    return {true,
            {},
            true,
            verdict.inliers,
            std::max(verdict.evidence, kLeastEvidence),
            1,
            corners_of(query_.area)};
  }
  verdict.match = verdict.evidence >= kLeastEvidence;
  if (!verdict.match) return verdict;
  const std::array<Point, 4> corners = outline_of(fit.plane, extent_);
  const std::vector<Point> whole = corners_of({0, 0, size.width, size.height});
  constexpr float kCopyCornerTolerance = 0.05F;
  verdict.copy = true;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Point corner = corners[verdict.transform.mirrored ? i ^ 1 : i];
    const Point at = verdict.outline.emplace_back(Point{corner.x * extent.pixels, corner.y * extent.pixels});
    verdict.copy &= std::hypot(at.x - whole[i].x, at.y - whole[i].y) < kCopyCornerTolerance * extent.pixels;
  }
  return verdict;
}

std::vector<Correspondence> Verifier::correspondences(ItemId photo) const {
  const Fit fit = best_fit(photo);
  const float pixels = Extent(snapshot_.item_size(photo)).pixels;
  std::vector<Correspondence> points;
  for (const FeatureMatch& match : fit.plane.inliers) {
    const float x = fit.verdict.transform.mirrored ? extent_.width - match.from.x : match.from.x;
    points.push_back({{static_cast<float>(query_.area.x) + x * extent_.pixels,
                       static_cast<float>(query_.area.y) + match.from.y * extent_.pixels},
                      {match.to.x * pixels, match.to.y * pixels}});
  }
  return points;
}

}  // namespace bow
