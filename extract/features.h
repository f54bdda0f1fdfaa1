#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <numbers>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "bow/base/api.h"
#include "bow/base/option.h"
#include "bow/extract/image.h"

namespace bow {

/// The origin is the top left corner of the image, so the first pixel's centre is (0.5, 0.5).
struct Keypoint {
  float x = 0;
  float y = 0;
  float scale = 0;     ///< the Gaussian's sigma, in pixels
  float angle = 0;     ///< radians from the x axis towards the y axis, 0 to 2 pi
  float response = 0;  ///< contrast, where black to white is 1
};

/// The angle of a feature that is described upright. It points to the top of the image.
constexpr float kUprightAngle = 1.5F * std::numbers::pi_v<float>;

constexpr size_t kDescriptorSize = 128;

/// RootSIFT (Arandjelovic and Zisserman, 2012) times 512, with its bins in OpenCV's order.
using Descriptor = std::array<uint8_t, kDescriptorSize>;

struct Features {
  Size size;  ///< of the image that the keypoints lie in
  std::vector<Keypoint> keypoints;
  std::vector<Descriptor> descriptors;
};

/// The first `count` of features that are best first.
Features best_features(const Features& features, size_t count);

/// The same features in their image at another size.
Features in_pixels_of(Features features, Size size);

enum class Extractor : uint32_t { kFast, kOpenCv, kVlFeat, kVlFeatAffine };
constexpr std::array<std::string_view, 4> kExtractorNames = {"fast", "opencv", "vlfeat", "vlfeat-affine"};

/// What the `fast` extractor makes of its keypoints.
enum class SiftVariant : uint32_t {
  /// Each keypoint is described along each of its dominant directions, as in other libraries.
  kLowe,
  /// Keypoints are spread over the photo, and described from a wider and sharper patch. One without a clear
  /// direction is described upright, so that it matches only in photos that are the same way up.
  kRetrieval
};
constexpr std::array<std::string_view, 2> kSiftVariantNames = {"lowe", "retrieval"};

/// How features are extracted from a photo. A vocabulary records these settings.
struct ExtractorSettings {
  Extractor extractor = Extractor::kFast;
  uint32_t max_side = 1024;      ///< larger photos are reduced
  uint32_t max_features = 1500;  ///< the most features kept for one photo
  double contrast = 0.01;        ///< in OpenCV's terms: three times the least response
  /// The features with the largest response * scale^scale_preference are kept. Coarse features survive blur,
  /// downscaling and distant views.
  double scale_preference = 0.5;
  SiftVariant variant = SiftVariant::kLowe;
};

/// The settings of the built-in vocabulary, and the defaults of training.
constexpr ExtractorSettings kRetrievalSettings{.max_features = 2500, .variant = SiftVariant::kRetrieval};

constexpr uint32_t kLeastMaxSide = 64;
constexpr uint32_t kMostMaxSide = 4096;
constexpr uint32_t kMostFeatures = 16384;
constexpr double kMostContrast = 1;
constexpr double kMostScalePreference = 2;

BOW_API Options options_of(ExtractorSettings& settings);

/// SIFT (Lowe, 2004) with a doubled first octave. The grey image is not reduced first.
BOW_API Features extract_features(const Image& grey, const ExtractorSettings& settings);

/// A photo given as a path, as the bytes of a file, or as decoded pixels.
using PhotoInput = std::variant<std::filesystem::path, std::string_view, std::reference_wrapper<const Image>>;

/// The features that an index with these settings would take from a photo, in pixels of the full-size photo.
/// Throws PhotoError, whose message does not name the photo.
BOW_API Features photo_features(const PhotoInput& photo, const ExtractorSettings& settings);

}  // namespace bow
