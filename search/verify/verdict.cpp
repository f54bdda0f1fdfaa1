#include "bow/search/verify/verdict.h"

#include <algorithm>
#include <cmath>

#include "bow/base/support/buckets.h"
#include "bow/search/verify/polygon.h"
#include "bow/search/verify/significance.h"

namespace bow {
namespace {

constexpr size_t kMostOccurrences = 32;  // in one item
/// All that two pictures overlap in has matched if the inliers span this share of it.
constexpr float kShareOfWholeOverlap = 0.3F;
/// An overlap under this share of the query has too few inliers to tell its parts apart.
constexpr float kSmallOverlap = 0.05F;

std::vector<Point> mapped(std::vector<Point> points, const Homography& map) {
  for (Point& point : points) point = map(point);
  return points;
}

/// The matched part of the query, whose corners are `frame`, in the units of verification. It is upright in
/// the photo or in the query, whichever fits more tightly, so a whole product on a shelf gets its own
/// corners.
std::vector<Point> matched_part(const TwoViewGeometry& geometry, const Homography& map,
                                const std::vector<Point>& frame, Extent photo) {
  const Homography back = map.inverse();
  const auto box_of = [&](const std::vector<Point>& in_photo) {
    const std::vector<Point> own = box_around(mapped(in_photo, back));
    const std::vector<Point> other = box_around(in_photo);
    const bool is_in_front = std::ranges::all_of(other, [&](Point corner) { return back.depth(corner) > 0; });
    return is_in_front && area_of(mapped(other, back)) < area_of(own) ? mapped(other, back) : own;
  };
  std::vector<Point> inliers;
  for (const PlanarFit& plane : geometry.planes) {
    for (const FeatureMatch& match : plane.inliers) inliers.push_back(map(match.from));
  }
  const std::vector<Point> overlap = clipped(mapped(frame, map), {photo.width, photo.height});
  const std::vector<Point> around_inliers = box_of(inliers);
  const std::vector<Point> around_overlap = box_of(overlap);
  const float whole = area_of(around_overlap);
  const bool is_whole =
      area_of(around_inliers) >= kShareOfWholeOverlap * whole || whole < kSmallOverlap * area_of(frame);
  return is_whole && !overlap.empty() ? around_overlap : around_inliers;
}

}  // namespace

Verifier::Verifier(const Snapshot& snapshot, const PreparedQuery& query)
    : snapshot_(snapshot), query_(query), extent_({query.area.width, query.area.height}) {
  for (const QueryVariant& variant : query.variants)
    matchers_.emplace_back(variant.terms, snapshot.vocabulary().posting_lists());
}

LocalFeatures Verifier::features_outside(ItemId photo, std::span<const uint8_t> words,
                                         std::span<const Verdict> known) const {
  LocalFeatures all = snapshot_.features(photo, words);
  if (known.empty()) return all;
  const Size size = snapshot_.item_size(photo);
  std::vector<uint32_t> outside;
  for (uint32_t i = 0; i < all.keypoints.size(); ++i) {
    const Keypoint point = all.keypoints[i].unpacked(size);
    if (std::ranges::none_of(known, [&](const Verdict& place) {
          return contains(place.outline, {point.x, point.y});
        }))
      outside.push_back(i);
  }
  return {picked(all.words, outside), picked(all.signatures, outside), picked(all.keypoints, outside)};
}

Verifier::Fit Verifier::fit(size_t variant, ItemId photo, float least_probability,
                            std::span<const Verdict> known) const {
  const FeatureMatcher& matcher = matchers_[variant];
  LocalFeatures features = features_outside(photo, matcher.words(), known);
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

  const LocalFeatures others = features_outside(photo, matcher.other_words(), known);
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

Verifier::Fit Verifier::best_fit(ItemId photo, std::span<const Verdict> known,
                                 float least_probability) const {
  Fit best = fit(0, photo, least_probability, known);
  for (size_t variant = 1; variant < matchers_.size(); ++variant) {
    Fit other = fit(variant, photo, least_probability, known);
    // A flip must explain more than the query does as it is, and never takes a match away.
    if (other.verdict.evidence > best.verdict.evidence && (other.verdict.match || !best.verdict.match))
      best = std::move(other);
  }
  return best;
}

Verdict Verifier::outlined(const Fit& fit, ItemId photo) const {
  Verdict verdict = fit.verdict;
  if (!verdict.match) return verdict;
  const Extent extent(snapshot_.item_size(photo));
  std::vector<Point> frame = corners_of(query_.frame.value_or(query_.area));
  const auto [least, most] = std::pair(frame[0], frame[2]);
  const Projection projection = projection_of(fit, extent, frame);
  verdict.outline = projection(frame);
  for (Point& corner : frame) corner = projection.unit(corner);
  for (const Point corner : matched_part(fit.geometry, projection.map, frame, extent)) {
    const auto [x, y] = projection.from_unit(corner);
    verdict.in_query.push_back({std::clamp(x, least.x, most.x), std::clamp(y, least.y, most.y)});
  }
  return verdict;
}

Verdict Verifier::verify(ItemId photo) const {
  const Fit fit = best_fit(photo);
  if (!is_query(photo)) return outlined(fit, photo);
  // The query's own picture matches, however few features it has.
  return {.match = true,
          .copy = true,
          .inliers = fit.verdict.inliers,
          .evidence = fit.verdict.evidence,
          .probability = 1,
          .outline = corners_of(query_.area),
          .in_query = corners_of(query_.area)};
}

std::vector<Verdict> Verifier::occurrences(ItemId photo, Verdict first) const {
  const Size size = snapshot_.item_size(photo);
  const Point corner{static_cast<float>(size.width), static_cast<float>(size.height)};
  std::vector<Verdict> found;
  float room = corner.x * corner.y;
  for (Verdict next = std::move(first); next.match; next = outlined(best_fit(photo, found), photo)) {
    const float taken = area_of(clipped(next.outline, corner));
    found.push_back(std::move(next));
    room -= taken;
    if (room < taken / 2 || found.size() == kMostOccurrences) break;
  }
  return found;
}

Alignment Verifier::align(ItemId photo, std::vector<Point> corners) const {
  return alignment_of(best_fit(photo), photo, std::move(corners));
}

Alignment Verifier::locate(ItemId photo) const {
  return alignment_of(best_fit(photo, {}, HUGE_VALF), photo, corners_of(query_.area));
}

Alignment Verifier::alignment_of(const Fit& fit, ItemId photo, std::vector<Point> corners) const {
  const Extent extent(snapshot_.item_size(photo));
  Alignment alignment{fit.verdict, {}, {}, {}};
  if (fit.geometry.planes.empty()) return alignment;
  alignment.projection = projection_of(fit, extent, std::move(corners));
  for (const PlanarFit& plane : fit.geometry.planes) {
    for (const FeatureMatch& match : plane.inliers) {
      alignment.scale_steps.push_back(match.query_scale_step);
      alignment.inliers.push_back({alignment.projection.from_unit(match.from),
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

Point Projection::from_unit(Point point) const {
  return {origin.x + (mirrored ? extent.width - point.x : point.x) * extent.pixels,
          origin.y + point.y * extent.pixels};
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
