#include "bow/search/verify/verdict.h"

#include <algorithm>
#include <cmath>

#include "bow/search/verify/significance.h"

namespace bow {

Verifier::Verifier(const Snapshot& snapshot, const PreparedQuery& query)
    : snapshot_(snapshot), query_(query), extent_({query.area.width, query.area.height}) {
  for (const QueryVariant& variant : query.variants)
    matchers_.emplace_back(variant.terms, snapshot.vocabulary().posting_lists());
}

Verifier::Fit Verifier::fit(size_t variant, ItemId photo, float least_probability) const {
  const FeatureMatcher& matcher = matchers_[variant];
  LocalFeatures features = snapshot_.features(photo, matcher.words());
  const TentativeMatches matches = matcher.match(features, Extent(snapshot_.item_size(photo)));
  Fit fit{fit_planes(matches.best)};
  if (fit.geometry.planes.empty()) return fit;
  Verdict& verdict = fit.verdict;
  verdict.transform = query_.variants[variant].transform;
  verdict.inliers = static_cast<int>(fit.geometry.inliers());
  verdict.evidence = significance_of(fit.geometry, matches) *
                     (verdict.transform == QueryTransform() ? 1 : kVerdict.flip_discount);
  verdict.probability = probability_beyond_chance(verdict.evidence);
  if (verdict.probability < least_probability) return fit;

  const LocalFeatures others = snapshot_.features(photo, matcher.other_words());
  features.words.insert(features.words.end(), others.words.begin(), others.words.end());
  features.keypoints.insert(features.keypoints.end(), others.keypoints.begin(), others.keypoints.end());
  const Agreement agreement =
      agreement_of(fit.geometry, matches, query_.variants[variant].terms.keypoints, features);
  const float flatness = std::max(flatness_of(query_.appearance), flatness_of(snapshot_.appearance(photo)));
  fit.signals.emplace(verdict.evidence, fit.geometry.planes[0].inliers.size(), agreement, flatness);
  verdict.probability = match_probability(*fit.signals);
  verdict.match = verdict.probability >= kVerdict.least_probability;
  verdict.copy = verdict.match && agreement.share >= kVerdict.least_share_of_a_copy;
  return fit;
}

Verifier::Fit Verifier::best_fit(ItemId photo) const {
  // Under this, the second question changes the probability too little to be worth its time.
  constexpr float kNegligibleProbability = 0.2F;

  Fit best = fit(0, photo, kNegligibleProbability);
  for (size_t variant = 1; variant < matchers_.size(); ++variant) {
    Fit other = fit(variant, photo, kNegligibleProbability);
    // A flip must explain more than the query does as it is, and never takes a match away.
    if (other.verdict.evidence > best.verdict.evidence && (other.verdict.match || !best.verdict.match))
      best = std::move(other);
  }
  return best;
}

Verdict Verifier::verify(ItemId photo) const {
  const Fit fit = best_fit(photo);
  Verdict verdict = fit.verdict;
  const std::vector<Point> corners = corners_of(query_.area);
  if (is_query(photo)) {  // the query's own file matches, however few features it has
    return {.match = true,
            .copy = true,
            .inliers = verdict.inliers,
            .evidence = verdict.evidence,
            .probability = 1,
            .outline = corners};
  }
  if (verdict.match)
    verdict.outline = projection_of(fit, Extent(snapshot_.item_size(photo)), corners)(corners);
  return verdict;
}

Alignment Verifier::align(ItemId photo, std::vector<Point> corners) const {
  const Fit fit = best_fit(photo);
  const Extent extent(snapshot_.item_size(photo));
  Alignment alignment{fit.verdict, {}, {}, {}};
  if (fit.geometry.planes.empty()) return alignment;
  alignment.projection = projection_of(fit, extent, std::move(corners));
  for (const PlanarFit& plane : fit.geometry.planes) {
    for (const FeatureMatch& match : plane.inliers) {
      const float x = fit.verdict.transform.mirrored ? extent_.width - match.from.x : match.from.x;
      alignment.scale_steps.push_back(match.query_scale_step);
      alignment.inliers.push_back({{static_cast<float>(query_.area.x) + x * extent_.pixels,
                                    static_cast<float>(query_.area.y) + match.from.y * extent_.pixels},
                                   {match.to.x * extent.pixels, match.to.y * extent.pixels}});
    }
  }
  return alignment;
}

Projection Verifier::projection_of(const Fit& fit, Extent extent, std::vector<Point> corners) const {
  Projection projection{
      {}, corners_of(query_.area)[0], extent_, fit.verdict.transform.mirrored, extent.pixels};
  for (Point& corner : corners) corner = projection.unit(corner);
  projection.map = polished_map(fit.geometry.planes[0], corners);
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
