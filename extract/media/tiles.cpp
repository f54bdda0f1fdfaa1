#include "bow/extract/media/tiles.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace bow {
namespace {

/// For each Origin, the most pixels of an ordinary picture. A camera's photo may have very many and still
/// show one scene, and so may a fine scan of a letter.
constexpr std::array<double, 3> kMostOrdinaryPixels = {17e6, 65e6, 43e6};
/// From this ratio of its sides on, a picture is a strip.
constexpr int kLongAspect = 3;
/// No picture fits on a narrower one.
constexpr int kLeastWidth = 64;

// A tile has this side, which is analysed at half its size. In a narrow strip it is twice the width.
constexpr int kTileSide = 2048;
constexpr int kLeastTileSide = 1024;
/// Beyond this many pixels the tiles grow, so that their number and memory stay bounded.
constexpr double kMostPixelsInSmallTiles = 256e6;
constexpr int kMostTilesInARow = 256;

}  // namespace

std::vector<Rect> tiles_of(const PictureHeader& picture) {
  const auto [shorter, longer] = std::minmax(picture.size.width, picture.size.height);
  const double pixels = static_cast<double>(shorter) * longer;
  const bool is_large = pixels > kMostOrdinaryPixels[static_cast<size_t>(picture.origin)];
  const int side = std::max(static_cast<int>(std::clamp(2 * shorter, kLeastTileSide, kTileSide) *
                                             std::sqrt(std::max(1.0, pixels / kMostPixelsInSmallTiles))),
                            longer / kMostTilesInARow);
  const bool is_long = longer / kLongAspect >= std::max(shorter, side);
  return (is_large || is_long) && shorter >= kLeastWidth ? cover_with_tiles(picture.size, side)
                                                         : std::vector<Rect>();
}

std::vector<Rect> cover_with_tiles(Size picture, int side) {
  const auto starts = [&](int length) {
    const int64_t rest = std::max(0, length - side);
    const int64_t steps = (6 * rest + 5 * int64_t{side} - 1) / (5 * int64_t{side});
    std::vector<int> found = {0};
    for (int64_t step = 1; step <= steps; ++step) found.push_back(static_cast<int>(rest * step / steps));
    return found;
  };
  std::vector<Rect> tiles;
  for (const int y : starts(picture.height)) {
    for (const int x : starts(picture.width))
      tiles.push_back({x, y, std::min(side, picture.width), std::min(side, picture.height)});
  }
  return tiles;
}

}  // namespace bow
