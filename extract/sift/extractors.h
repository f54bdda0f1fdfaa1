#pragma once

// The extractors behind extract_features, and what they share. To add one, write a function of this shape
// and give it a value of Extractor.

#include <span>

#include "bow/extract/features.h"

namespace bow {

Features fast_sift(const Image& grey, const ExtractorSettings& settings);
Features opencv_sift(const Image& grey, const ExtractorSettings& settings);
Features vlfeat_sift(const Image& grey, const ExtractorSettings& settings);
Features vlfeat_affine_sift(const Image& grey, const ExtractorSettings& settings);

/// The positions of the keypoints that the budget goes to, best first.
std::vector<uint32_t> choose_keypoints(std::span<const Keypoint> keypoints,
                                       const ExtractorSettings& settings);

Descriptor root_sift(std::span<const float, kDescriptorSize> sift);

}  // namespace bow
