#include "bow/extract/media/frame_overlap.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "bow/base/support/median.h"
#include "bow/base/support/squared_distance.h"
#include "bow/extract/opencv.h"

namespace bow {
namespace {

constexpr size_t kComparedFeatures = 250;

// Between close frames a feature turns and grows by less than this.
constexpr float kMostTurn = 0.6F;
constexpr float kMostZoom = 1.6F;
/// A match is at most this far from its descriptor, whose length is 512, and passes Lowe's ratio test.
constexpr float kMostDistance = 210;
constexpr float kRatio = 0.8F;
// It also moves like another match nearby. Both are shares of the longest side.
constexpr float kNearby = 0.2F;
constexpr float kMotionSlack = 0.04F;

// The frame is cut into cells, so that a logo or a subtitle counts by its area, however many features it has.
constexpr size_t kCellsEachWay = 5;
constexpr float kFeaturesAtHalfWeight = 3;
/// A cell is wholly shown if this share of its features match.
constexpr float kUsualRepeatability = 0.4F;

struct Motion {
  Point from;
  Point shift;
};

bool is_alike(const Keypoint& a, const Keypoint& b) {
  const float turn = std::abs(a.angle - b.angle);
  return std::min(turn, 2 * std::numbers::pi_v<float> - turn) < kMostTurn && a.scale < kMostZoom * b.scale &&
         b.scale < kMostZoom * a.scale;
}

size_t compared_count(const Features& features) {
  return std::min(kComparedFeatures, features.keypoints.size());
}

/// In pixels.
std::vector<Motion> tentative_motions(const Features& first, const Features& second) {
  std::vector<Motion> motions;
  for (size_t i = 0; i < compared_count(first); ++i) {
    const Keypoint& from = first.keypoints[i];
    float best = HUGE_VALF;
    float runner_up = HUGE_VALF;
    const Keypoint* to = nullptr;
    for (size_t j = 0; j < compared_count(second); ++j) {
      if (!is_alike(from, second.keypoints[j])) continue;
      const auto distance = static_cast<float>(
          squared_distance(first.descriptors[i].data(), second.descriptors[j].data(), kDescriptorSize));
      runner_up = std::min(runner_up, std::max(best, distance));
      if (distance < best) std::tie(best, to) = std::pair(distance, &second.keypoints[j]);
    }
    if (to != nullptr && best < kMostDistance * kMostDistance && best < kRatio * kRatio * runner_up)
      motions.push_back({{from.x, from.y}, {to->x - from.x, to->y - from.y}});
  }
  return motions;
}

std::vector<Motion> coherent_motions(std::span<const Motion> motions, float side) {
  std::vector<Motion> coherent;
  std::ranges::copy_if(motions, std::back_inserter(coherent), [&](const Motion& motion) {
    return std::ranges::any_of(motions, [&](const Motion& other) {
      const float gap = squared_gap(motion.from, other.from);
      return gap > 1 && gap < kNearby * kNearby * side * side &&
             squared_gap(motion.shift, other.shift) < kMotionSlack * kMotionSlack * side * side;
    });
  });
  return coherent;
}

}  // namespace

int distance_between(const Image& a, const Image& b) {
  return static_cast<int>(cv::norm(as_mat(a), as_mat(b), cv::NORM_L1));
}

float change_between(const Image& a, const Image& b) {
  constexpr double kNoise = 8;  // in grey levels; it keeps two dark frames alike
  const auto pixels = static_cast<double>(a.pixels.size());
  const auto deviation = [&](const Image& image) {
    const auto mean = static_cast<int>(cv::mean(as_mat(image))[0]);
    int sum = 0;
    for (const uint8_t grey : image.pixels) sum += std::abs(grey - mean);
    return sum / pixels;
  };
  return static_cast<float>(distance_between(a, b) / pixels / (deviation(a) + deviation(b) + kNoise));
}

FrameOverlap overlap_of(const Features& first, const Features& second) {
  const auto side = static_cast<float>(std::max(first.size.width, first.size.height));
  const std::vector<Motion> motions = coherent_motions(tentative_motions(first, second), side);
  struct Cell {
    float features = 0;
    float matched = 0;
  };
  std::array<Cell, kCellsEachWay * kCellsEachWay> cells{};
  const auto cell_at = [&](float x, float y) -> Cell& {
    const auto step = [](float at, int length) {
      return std::min(static_cast<size_t>(std::max(at, 0.0F)) * kCellsEachWay / length, kCellsEachWay - 1);
    };
    return cells[step(y, first.size.height) * kCellsEachWay + step(x, first.size.width)];
  };
  for (const Keypoint& point : std::span(first.keypoints).first(compared_count(first)))
    ++cell_at(point.x, point.y).features;
  std::vector<float> shifts;
  for (const Motion& motion : motions) {
    ++cell_at(motion.from.x, motion.from.y).matched;
    shifts.push_back(std::hypot(motion.shift.x, motion.shift.y) / side);
  }
  float all = 0;
  float shown = 0;
  for (const Cell& cell : cells) {
    if (cell.features == 0) continue;
    const float weight = cell.features / (cell.features + kFeaturesAtHalfWeight);
    all += weight;
    shown += weight * std::min(1.0F, cell.matched / (kUsualRepeatability * cell.features));
  }
  return {all > 0 ? shown / all : 1, all / cells.size(), shifts.empty() ? 0 : median_of(shifts)};
}

Features compared_features(const Features& features) { return best_features(features, kComparedFeatures); }

}  // namespace bow
