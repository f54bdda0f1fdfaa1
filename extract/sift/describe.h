#pragma once

#include "bow/extract/sift/scale_space.h"

namespace bow::sift {

/// Returns a copy of each keypoint for each of its dominant gradient directions, in order, up to `budget` in
/// all.
std::vector<Keypoint> orient(const ScaleSpace& space, std::span<const Keypoint> keypoints, size_t budget);

std::vector<Descriptor> describe(const ScaleSpace& space, std::span<const Keypoint> keypoints);

}  // namespace bow::sift
