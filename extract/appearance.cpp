#include "bow/extract/appearance.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "bow/extract/formats/colour_profile.h"
#include "bow/extract/global/parts.h"

namespace bow {
namespace {

/// Every photo is resized to a square with this side, so that the cost does not depend on its size.
constexpr int kSide = 192;
constexpr int kColourSide = 128;

/// Square roots keep the small bins from being rounded away.
void store_roots(const std::vector<float>& counts, std::span<uint8_t> bytes) {
  const float largest = *std::max_element(counts.begin(), counts.end());
  std::transform(counts.begin(), counts.end(), bytes.begin(), [&](float count) {
    // An empty histogram, such as that of a photo without edges, is stored as uniform.
    return static_cast<uint8_t>(largest > 0 ? std::lrint(255 * std::sqrt(count / largest)) : 255);
  });
}

}  // namespace

Appearance describe_appearance(const Image& image, std::string_view profile) {
  Appearance result;
  const Image square = resized(image, {kSide, kSide});
  const Image rgb = to_rgb(in_srgb(resized(square, {kColourSide, kColourSide}), profile));
  store_roots(appearance::colour_histogram(rgb), result.colour);
  result.palette = appearance::dominant_colours(rgb);

  std::vector<float> patterns;
  Image grey = to_grey(square);
  for (int scale = 0; scale < kTextureScales; ++scale) {
    if (scale > 0) grey = resized(grey, scaled(grey.size(), 0.5));
    appearance::append_patterns(grey, patterns);
    if (scale == 1) store_roots(appearance::edge_histogram(grey), result.shape);
  }
  store_roots(patterns, result.texture);
  return result;
}

float flatness_of(const Appearance& appearance) {
  const auto& roots = appearance.colour;
  const int total = std::inner_product(roots.begin(), roots.end(), roots.begin(), 0);
  return 255.0F * 255 / static_cast<float>(std::max(total, 255 * 255));
}

}  // namespace bow
