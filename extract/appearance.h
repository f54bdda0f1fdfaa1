#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "bow/extract/image.h"

namespace bow {

/// The layout of Appearance::colour: hue varies slowest, value fastest.
constexpr int kHues = 20;
constexpr int kSaturations = 10;
constexpr int kValues = 5;

/// The layout of Appearance::texture: scale, then contrast, then pattern.
constexpr int kTextureScales = 3;
constexpr int kTextureContrasts = 2;
constexpr int kPatterns = 59;

/// The layout of Appearance::shape: the 1 + 4 + 16 cells of a pyramid, row after row, then direction.
constexpr int kShapeCells = 21;
constexpr int kDirections = 16;

constexpr int kDominantColours = 16;

/// What a photo looks like as a whole. The index stores these bytes as they are.
/// Each histogram holds the square root of each share, scaled so that the largest is 255.
struct Appearance {
  /// HSV.
  std::array<uint8_t, size_t{kHues} * kSaturations * kValues> colour{};
  /// Uniform local binary patterns.
  std::array<uint8_t, size_t{kTextureScales} * kTextureContrasts * kPatterns> texture{};
  /// Directions of edges.
  std::array<uint8_t, size_t{kShapeCells} * kDirections> shape{};
  /// Weight, L*, a* + 128 and b* + 128 of each dominant colour, heaviest first. The weights add up to 255.
  std::array<std::array<uint8_t, 4>, kDominantColours> palette{};

  bool operator==(const Appearance&) const = default;
};

static_assert(std::has_unique_object_representations_v<Appearance> && sizeof(Appearance) == 1754);

/// The share of the photo that has its commonest colour. That is most of a page or a graphic, and little of a
/// scene.
float flatness_of(const Appearance& appearance);

/// Takes a grey or RGB image of any size.
Appearance describe_appearance(const Image& image, std::string_view profile = {});

}  // namespace bow
