#include "bow/extract/sift/selection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bow/base/support/buckets.h"

namespace bow {
namespace {

/// A keypoint repeats another within one sigma of it, if their scales differ by less than this factor.
constexpr float kSameScale = 1.5F;

// The photo is cut into about kSpreadCells squares. The strength of a keypoint with n better ones in its
// square is divided by (1 + n / kUncrowded) ^ kCrowdingExponent.
constexpr float kSpreadCells = 64;
constexpr float kUncrowded = 8;
constexpr float kCrowdingExponent = 0.3F;
/// Contrast beyond this response adds little to the chance that a keypoint is found again, so black print on
/// white is not much stronger than a photo beside it.
constexpr float kAmpleResponse = 0.03F;

float strength_of(const Keypoint& point, const ExtractorSettings& settings) {
  return point.response * std::pow(point.scale, static_cast<float>(settings.scale_preference));
}

/// Squares over an image, numbered row after row.
class SquareGrid {
 public:
  SquareGrid(Size size, float squares)
      : per_pixel_(std::sqrt(squares / static_cast<float>(size.width) / static_cast<float>(size.height))),
        columns_(static_cast<int>(static_cast<float>(size.width) * per_pixel_) + 1),
        rows_(static_cast<int>(static_cast<float>(size.height) * per_pixel_) + 1) {}

  size_t size() const { return square(0, rows_); }
  int column(float x) const { return std::clamp(static_cast<int>(x * per_pixel_), 0, columns_ - 1); }
  int row(float y) const { return std::clamp(static_cast<int>(y * per_pixel_), 0, rows_ - 1); }
  size_t square(int column, int row) const { return static_cast<size_t>(row) * columns_ + column; }
  size_t square(const Keypoint& point) const { return square(column(point.x), row(point.y)); }

 private:
  float per_pixel_;
  int columns_;
  int rows_;
};

bool repeats(const Keypoint& point, const Keypoint& earlier) {
  const float dx = point.x - earlier.x;
  const float dy = point.y - earlier.y;
  return dx * dx + dy * dy < point.scale * point.scale &&
         std::max(point.scale, earlier.scale) < kSameScale * std::min(point.scale, earlier.scale);
}

}  // namespace

std::vector<uint32_t> choose_keypoints(std::span<const Keypoint> keypoints,
                                       const ExtractorSettings& settings) {
  std::vector<uint32_t> chosen =
      descending_order(keypoints.size(), [&](size_t i) { return strength_of(keypoints[i], settings); });
  chosen.resize(std::min<size_t>(settings.max_features, chosen.size()));
  return chosen;
}

std::vector<Keypoint> distinct_keypoints(std::span<const Keypoint> best_first, Size size) {
  const SquareGrid grid(size, 1 + static_cast<float>(best_first.size()));
  // The kept keypoints of each square are a linked list, from the latest back.
  std::vector<int> latest(grid.size(), -1);
  std::vector<int> previous;
  std::vector<Keypoint> kept;
  const auto is_new = [&](const Keypoint& point) {
    for (int row = grid.row(point.y - point.scale); row <= grid.row(point.y + point.scale); ++row) {
      for (int column = grid.column(point.x - point.scale); column <= grid.column(point.x + point.scale);
           ++column) {
        for (int i = latest[grid.square(column, row)]; i >= 0; i = previous[i]) {
          if (repeats(point, kept[i])) return false;
        }
      }
    }
    return true;
  };
  for (const Keypoint& point : best_first) {
    if (!is_new(point)) continue;
    previous.push_back(std::exchange(latest[grid.square(point)], static_cast<int>(kept.size())));
    kept.push_back(point);
  }
  return kept;
}

std::vector<uint32_t> spread_keypoints(std::span<const Keypoint> keypoints, Size size,
                                       const ExtractorSettings& settings) {
  std::vector<float> strengths(keypoints.size());
  std::ranges::transform(keypoints, strengths.begin(), [&](const Keypoint& point) {
    return strength_of(point, settings) / (kAmpleResponse + point.response);
  });
  const auto strength = [&](size_t i) { return strengths[i]; };
  const SquareGrid grid(size, kSpreadCells);
  std::vector<size_t> better(grid.size());
  std::vector<float> discounts;  // by the number of better keypoints
  for (const uint32_t i : descending_order(keypoints.size(), strength)) {
    const size_t rank = better[grid.square(keypoints[i])]++;
    if (rank == discounts.size())
      discounts.push_back(std::pow(1 + static_cast<float>(rank) / kUncrowded, -kCrowdingExponent));
    strengths[i] *= discounts[rank];
  }
  std::vector<uint32_t> chosen = descending_order(keypoints.size(), strength);
  chosen.resize(std::min<size_t>(settings.max_features, chosen.size()));
  return chosen;
}

}  // namespace bow
