#include <algorithm>
#include <cmath>

#include "bow/base/support/buckets.h"
#include "bow/extract/sift/describe.h"
#include "bow/extract/sift/extractors.h"
#include "bow/extract/sift/scale_space.h"
#include "bow/extract/sift/selection.h"

namespace bow {
namespace {

/// Lowe, 2004, section 5: a peak this high gives a feature too.
constexpr float kLowePeak = 0.8F;

/// A direction is unclear if a second peak is this high. That holds for about half of all keypoints.
constexpr float kUnclearPeak = 0.5F;
// A keypoint is also described the other way if the budget allows. That feature ranks kSecondRank times as
// far back as the keypoint, and further the more clearly the first way was the right one.
constexpr float kSecondRank = 2;
constexpr float kSecondDelay = 300;
constexpr float kSecondSteepness = 4;

constexpr sift::PatchShape kRetrievalPatch{.cell_width = 3.75F, .window = 2.8F, .blur = 0.6F};

Keypoint turned_to(Keypoint point, float angle) {
  point.angle = angle;
  return point;
}

std::vector<Keypoint> along_every_peak(std::span<const Keypoint> keypoints,
                                       std::span<const sift::Directions> directions) {
  std::vector<Keypoint> oriented;
  for (size_t i = 0; i < keypoints.size(); ++i) {
    for (const auto& [angle, height] : directions[i].peaks) {
      if (height >= kLowePeak) oriented.push_back(turned_to(keypoints[i], angle));
    }
  }
  return oriented;
}

/// Another photo gives an unclear direction another peak, whereas most photos agree on which way is up.
std::vector<Keypoint> oriented_or_upright(std::span<const Keypoint> keypoints,
                                          std::span<const sift::Directions> directions) {
  std::vector<Keypoint> both;
  std::vector<float> ranks;
  for (size_t i = 0; i < keypoints.size(); ++i) {
    const auto& peaks = directions[i].peaks;
    const float unclear = peaks[1].height - kUnclearPeak;
    const auto rank = static_cast<float>(i + 1);
    const float second_rank =
        kSecondRank * (rank + kSecondDelay) * std::exp(kSecondSteepness * std::abs(unclear));
    both.insert(both.end(),
                {turned_to(keypoints[i], peaks[0].angle), turned_to(keypoints[i], kUprightAngle)});
    ranks.insert(ranks.end(), {unclear > 0 ? second_rank : rank, unclear > 0 ? rank : second_rank});
  }
  return picked(both, descending_order(both.size(), [&](size_t i) { return 1 / ranks[i]; }));
}

}  // namespace

Features sift::features_in(ScaleSpace& space, const Image& grey, const ExtractorSettings& settings) {
  const bool retrieval = settings.variant == SiftVariant::kRetrieval;
  const auto within_budget = [&](std::vector<Keypoint> keypoints) {
    keypoints.resize(std::min<size_t>(keypoints.size(), settings.max_features));
    return keypoints;
  };

  // All budgets up to the usual one choose from the same candidates, so a smaller one gives a prefix.
  ExtractorSettings candidates = settings;
  candidates.max_features = 2 * std::max(settings.max_features, kRetrievalSettings.max_features);
  std::vector<Keypoint> keypoints = space.build(grey, settings.contrast);
  const std::vector<uint32_t> best = retrieval ? spread_keypoints(keypoints, grey.size(), candidates)
                                               : choose_keypoints(keypoints, candidates);
  // Rounding to 16 bits flattens the top of a faint, smooth blob, which then has several extrema.
  keypoints = within_budget(distinct_keypoints(picked(keypoints, best), grey.size()));

  const std::vector<sift::Directions> directions = sift::directions_of(space, keypoints);
  keypoints = within_budget(retrieval ? oriented_or_upright(keypoints, directions)
                                      : along_every_peak(keypoints, directions));
  std::vector<Descriptor> descriptors =
      sift::describe(space, keypoints, retrieval ? kRetrievalPatch : sift::PatchShape());
  return {grey.size(), std::move(keypoints), std::move(descriptors)};
}

Features fast_sift(const Image& grey, const ExtractorSettings& settings) {
  // Each thread reuses its pyramid's memory, since page faults on fresh memory cost more than the blurring.
  // Only a pyramid far larger than a reduced photo's is freed.
  constexpr size_t kMostPixelsKept = 4'000'000;
  thread_local sift::ScaleSpace kept;
  sift::ScaleSpace passing;
  return sift::features_in(grey.pixels.size() <= kMostPixelsKept ? kept : passing, grey, settings);
}

}  // namespace bow
