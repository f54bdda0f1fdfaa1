#pragma once

// Which of a photo's keypoints get its budget of features.

#include "bow/extract/features.h"

namespace bow {

/// The indices of the best `settings.max_features` keypoints, best first.
std::vector<uint32_t> choose_keypoints(std::span<const Keypoint> keypoints,
                                       const ExtractorSettings& settings);

/// Leaves out each keypoint that has nearly the place and the scale of an earlier one.
std::vector<Keypoint> distinct_keypoints(std::span<const Keypoint> best_first, Size size);

/// As choose_keypoints, but a keypoint moves back for each better one in its neighbourhood, so that text or
/// foliage leaves a part of the budget to the rest of the photo.
std::vector<uint32_t> spread_keypoints(std::span<const Keypoint> keypoints, Size size,
                                       const ExtractorSettings& settings);

}  // namespace bow
