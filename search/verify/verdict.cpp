#include "bow/search/verify/verdict.h"

#include <algorithm>
#include <cmath>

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
    matchers_.emplace_back(variant.terms, snapshot.vocabulary().posting_lists());
}

Verifier::Fit Verifier::best_fit(ItemId photo) const {
  const Extent extent(snapshot_.item_size(photo));
  Fit best;
  for (size_t i = 0; i < matchers_.size(); ++i) {
    const QueryVariant& variant = query_.variants[i];
    Fit fit{fit_plane(matchers_[i].match(snapshot_.features(photo, matchers_[i].words()), extent)), {}};
    const std::vector<FeatureMatch>& inliers = fit.plane.inliers;
    if (inliers.empty()) continue;
    Verdict& verdict = fit.verdict;
    verdict.transform = variant.transform;
    verdict.inliers = static_cast<int>(inliers.size());
    const size_t features = std::min<size_t>(variant.terms.features, snapshot_.feature_count(photo));
    verdict.inlier_ratio =
        static_cast<float>(inliers.size()) / static_cast<float>(std::max(features, inliers.size()));
    const auto query_keypoints = [&] {
      std::vector<PackedKeypoint> keypoints;
      for (const QueryTerm& term : variant.terms.terms) keypoints.push_back(term.keypoint);
      return keypoints;
    };
    const auto photo_keypoints = [&] { return snapshot_.features(photo).keypoints; };
    verdict.evidence =
        evidence_of(inliers, verdict.inlier_ratio, {query_keypoints, extent_}, {photo_keypoints, extent});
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
  verdict.outline = projection_of(fit, extent, corners_of(query_.area))(corners_of(query_.area));
  constexpr float kCopyCornerTolerance = 0.05F;
  verdict.copy =
      std::ranges::equal(verdict.outline, corners_of({0, 0, size.width, size.height}), [&](Point a, Point b) {
        return std::hypot(a.x - b.x, a.y - b.y) < kCopyCornerTolerance * extent.pixels;
      });
  return verdict;
}

Alignment Verifier::align(ItemId photo, std::vector<Point> corners) const {
  const Fit fit = best_fit(photo);
  const Extent extent(snapshot_.item_size(photo));
  Alignment alignment{fit.verdict, {}, {}, {}};
  if (fit.plane.inliers.empty()) return alignment;
  alignment.projection = projection_of(fit, extent, std::move(corners));
  for (const FeatureMatch& match : fit.plane.inliers) {
    const float x = fit.verdict.transform.mirrored ? extent_.width - match.from.x : match.from.x;
    alignment.scale_steps.push_back(match.query_scale_step);
    alignment.inliers.push_back({{static_cast<float>(query_.area.x) + x * extent_.pixels,
                                  static_cast<float>(query_.area.y) + match.from.y * extent_.pixels},
                                 {match.to.x * extent.pixels, match.to.y * extent.pixels}});
  }
  return alignment;
}

Projection Verifier::projection_of(const Fit& fit, Extent extent, std::vector<Point> corners) const {
  Projection projection{
      {}, corners_of(query_.area)[0], extent_, fit.verdict.transform.mirrored, extent.pixels};
  for (Point& corner : corners) corner = projection.unit(corner);
  projection.map = polished_map(fit.plane, corners);
  return projection;
}

Point Projection::unit(Point point) const {
  const float x = (point.x - origin.x) / extent.pixels;
  return {mirrored ? extent.width - x : x, (point.y - origin.y) / extent.pixels};
}

Point Projection::operator()(Point point) const {
  const Point mapped = map(unit(point));
  return {mapped.x * photo_pixels, mapped.y * photo_pixels};
}

std::vector<Point> Projection::operator()(std::vector<Point> points) const {
  for (Point& point : points) point = (*this)(point);
  return points;
}

}  // namespace bow
