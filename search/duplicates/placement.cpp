#include "bow/search/duplicates/placement.h"

#include <algorithm>

#include "bow/base/support/median.h"
#include "bow/search/index_state.h"
#include "bow/search/pairing/neighbours.h"

namespace bow {
namespace {

/// Versions of one exposure have at least this many inliers, and this share of the features of the one with
/// fewer.
constexpr size_t kLeastInliersOfAVersion = 6;
constexpr double kLeastShareOfInliers = 0.015;
constexpr size_t kMirroredFeatures = 400;
/// Half of the inliers must lie within this share of the longer side from one affine map.
constexpr double kMostMedianError = 0.004;

/// By least squares, with ever less weight on the points that are far off. Returns the median error too.
std::pair<Affine, double> fit_affine(std::span<const Correspondence> points, Affine map, double spread) {
  std::vector<double> errors(points.size());
  for (int round = 0; round < 4; ++round) {
    cv::Matx33d normal = cv::Matx33d::zeros();
    cv::Matx33d right = cv::Matx33d::zeros();
    for (size_t i = 0; i < points.size(); ++i) {
      const auto& [from, to] = points[i];
      errors[i] = std::sqrt(squared_gap(mapped_by(map, from), to));
      const cv::Vec3d weighted =
          cv::Vec3d(from.x, from.y, 1) / (1 + errors[i] * errors[i] / (spread * spread));
      normal += cv::Vec3d(from.x, from.y, 1) * weighted.t();
      right += cv::Vec3d(to.x, to.y, 1) * weighted.t();
    }
    map = right * normal.inv();
  }
  return {map, median_of(std::move(errors))};
}

std::array<Affine, 8> whole_maps(Size first, Size second) {
  std::array<Affine, 8> maps;
  for (int i = 0; i < std::ssize(maps); ++i) maps[i] = whole_map(first, second, i % 4, i >= 4);
  return maps;
}

}  // namespace

std::optional<Affine> place_by_features(const Index& index, ItemId first, ItemId second, bool mirrored) {
  const Snapshot& snapshot = snapshot_of(index);
  PreparedQuery query = flipped_query(
      snapshot, second, std::span(kQueryTransforms).subspan(1, mirrored ? 1 : 0), kMirroredFeatures);
  if (mirrored) query.variants.erase(query.variants.begin());
  const Alignment alignment = Verifier(snapshot, query).locate(first);
  const auto features =
      static_cast<double>(std::min(snapshot.feature_count(first), query.variants[0].terms.keypoints.size()));
  const size_t inliers = alignment.inliers.size();
  if (inliers < kLeastInliersOfAVersion || static_cast<double>(inliers) < kLeastShareOfInliers * features)
    return std::nullopt;

  const std::vector<Point> corners = alignment.projection(corners_of(query.area));
  const Affine start =
      map_of_corners({query.area.width, query.area.height}, corners[0], corners[1], corners[3]);
  // The features of a thumbnail are placed only as well as its pixels allow.
  const double zoom = zoom_of(start);
  const double allowed =
      std::max({kMostMedianError * Extent(snapshot.item_size(first)).pixels,
                kMostMedianError * zoom * Extent(snapshot.item_size(second)).pixels, zoom, 1.0});
  const auto [map, error] = fit_affine(alignment.inliers, start, allowed);
  constexpr double kMostZoom = 200;
  const double area = std::abs(cv::determinant(map));
  return error <= allowed && area < kMostZoom * kMostZoom && area * kMostZoom * kMostZoom > 1
             ? std::optional(map)
             : std::nullopt;
}

Affine place_whole(const Specimen& first, const Specimen& second) {
  const cv::Size grid(std::min(second.colour.cols, 32), std::min(second.colour.rows, 32));
  const Size full = second.grey.full;
  const cv::Mat own = warped(second.colour, full, full, Affine::eye(), grid);
  const std::array<Affine, 8> maps = whole_maps(first.grey.full, full);
  // A symmetric picture is not taken for its mirror image, nor a plain one for turned, unless that fits far
  // better.
  std::array<double, 8> costs{};
  for (size_t i = 0; i < maps.size(); ++i) {
    const double stretch = std::abs(std::log(cv::norm(maps[i].col(0)) / cv::norm(maps[i].col(1))));
    const double difference =
        cv::norm(warped(first.colour, first.grey.full, full, maps[i], grid), own, cv::NORM_L1) /
        static_cast<double>(own.total());
    costs[i] = (difference + 1) * (i == 0 ? 1 : i < 4 ? 1.5 : 2) * (1 + 4 * stretch);
  }
  return maps[std::ranges::min_element(costs) - costs.begin()];
}

std::optional<Affine> whole_map_near(const Affine& map, Size first, Size second, double slack) {
  for (const Affine& whole : whole_maps(first, second)) {
    const auto is_near = [&](Point corner) {
      return squared_gap(mapped_by(map, corner), mapped_by(whole, corner)) <= slack * slack;
    };
    if (std::ranges::all_of(corners_of(whole_of(second)), is_near)) return whole;
  }
  return std::nullopt;
}

}  // namespace bow
