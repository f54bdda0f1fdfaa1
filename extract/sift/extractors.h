#pragma once

// The extractors behind extract_features, and their common helpers. To add one, write a function with the
// same parameters and give it a value of Extractor.

#include <span>

#include "bow/extract/features.h"

namespace bow {

Features fast_sift(const Image& grey, const ExtractorSettings& settings);
Features opencv_sift(const Image& grey, const ExtractorSettings& settings);
Features vlfeat_sift(const Image& grey, const ExtractorSettings& settings);
Features vlfeat_affine_sift(const Image& grey, const ExtractorSettings& settings);

namespace sift {
class ScaleSpace;
/// The fast extractor, with a pyramid whose memory the caller keeps from one large image to the next.
Features features_in(ScaleSpace& space, const Image& grey, const ExtractorSettings& settings);
}  // namespace sift

Descriptor root_sift(std::span<const float, kDescriptorSize> sift);

}  // namespace bow
