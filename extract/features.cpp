#include "bow/extract/features.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bow/base/error.h"
#include "bow/extract/sift/extractors.h"

namespace bow {
namespace {

using ExtractorFunction = Features (*)(const Image&, const ExtractorSettings&);

ExtractorFunction extractor_function(Extractor extractor) {
  if (extractor == Extractor::kFast) return fast_sift;
#if BOW_HAS_OPENCV_SIFT
  if (extractor == Extractor::kOpenCv) return opencv_sift;
#endif
#if BOW_HAS_VLFEAT
  if (extractor == Extractor::kVlFeat) return vlfeat_sift;
  if (extractor == Extractor::kVlFeatAffine) return vlfeat_affine_sift;
#endif
  throw Error("this build of bow lacks the extractor " +
                  std::string(kExtractorNames.at(static_cast<size_t>(extractor))),
              extractor == Extractor::kOpenCv
                  ? "install OpenCV's features2d and build bow again, or use its wheel"
                  : "install VLFeat and build bow again, or use its wheel");
}

}  // namespace

Features best_features(const Features& features, size_t count) {
  const auto kept = static_cast<ptrdiff_t>(std::min(count, features.keypoints.size()));
  return {features.size,
          {features.keypoints.begin(), features.keypoints.begin() + kept},
          {features.descriptors.begin(), features.descriptors.begin() + kept}};
}

Features in_pixels_of(Features features, Size size) {
  const float across = static_cast<float>(size.width) / static_cast<float>(features.size.width);
  const float down = static_cast<float>(size.height) / static_cast<float>(features.size.height);
  for (Keypoint& point : features.keypoints)
    point = {point.x * across, point.y * down, point.scale * across, point.angle, point.response};
  features.size = size;
  return features;
}

Options options_of(ExtractorSettings& settings) {
  return {
      choice_option("extractor", settings.extractor, kExtractorNames, "Implementation of SIFT"),
      count_option("max-side", settings.max_side, kLeastMaxSide, kMostMaxSide,
                   "Reduce photos to this many pixels"),
      count_option("max-features", settings.max_features, 1, kMostFeatures, "Features kept of each photo"),
      number_option("contrast", settings.contrast, 0, kMostContrast,
                    "Least contrast of a feature, in OpenCV's terms"),
      number_option("scale-preference", settings.scale_preference, 0, kMostScalePreference,
                    "How much coarse features are preferred; 0 keeps the strongest"),
      choice_option("variant", settings.variant, kSiftVariantNames,
                    "How the fast extractor describes keypoints"),
  };
}

Features extract_features(const Image& grey, const ExtractorSettings& settings) {
  const auto extract = extractor_function(settings.extractor);
  constexpr int kLeastSide = 8;
  constexpr size_t kMostPixels = 50'000'000;  // the scale space of this many pixels takes 1.6 GB
  if (grey.channels != 1) throw UsageError("SIFT needs a grey image");
  if (std::min(grey.width, grey.height) < kLeastSide) return {grey.size(), {}, {}};
  if (size_t{64} * grey.height + grey.pixels.size() > kMostPixels) {
    throw PhotoError("SIFT takes at most 50 megapixels", "reduce the image");
  }
  return extract(grey, settings);
}

Descriptor root_sift(std::span<const float, kDescriptorSize> sift) {
  const float sum = std::accumulate(sift.begin(), sift.end(), 1e-20F);
  Descriptor descriptor;
  std::transform(sift.begin(), sift.end(), descriptor.begin(), [&](float value) {
    return static_cast<uint8_t>(std::min(255L, std::lrint(512 * std::sqrt(value / sum))));
  });
  return descriptor;
}

}  // namespace bow
