#include "bow/extract/analyse.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/extract/formats/memory_errors.h"

namespace bow {
namespace {

// A small region of a large photo is cut from a larger decode, up to this size.
constexpr double kLargestDecode = 6000;

Rect clip(Rect region, Size size) {
  const int left = std::max(region.x, 0);
  const int top = std::max(region.y, 0);
  const auto right = std::min<int64_t>(int64_t{region.x} + region.width, size.width);
  const auto bottom = std::min<int64_t>(int64_t{region.y} + region.height, size.height);
  if (right <= left || bottom <= top) {
    throw PhotoError(fmt::format("the region {},{},{},{} lies outside its {}x{} pixels", region.x, region.y,
                                 region.width, region.height, size.width, size.height));
  }
  return {left, top, static_cast<int>(right - left), static_cast<int>(bottom - top)};
}

/// The side at which a picture must be decoded for `area` of it to have `side`.
double side_for_area(Size full, Rect area, double side) {
  return std::max(side, side * nominal_side(full) / nominal_side({area.width, area.height}));
}

/// Text takes most features of a sheet, so a large tile needs more for a small picture on it to get enough.
ExtractorSettings for_tile(ExtractorSettings extractor, Rect tile) {
  constexpr double kPixelsOfUsualBudget = 1'750'000;
  constexpr double kMostBudgets = 2.4;
  const double budgets = std::clamp(1.0 * tile.width * tile.height / kPixelsOfUsualBudget, 1.0, kMostBudgets);
  extractor.max_features = std::min(kMostFeatures, static_cast<uint32_t>(budgets * extractor.max_features));
  return extractor;
}

Analysis analyse_area(const Picture& picture, Position position, Rect area, const AnalysisOptions& options) {
  const auto side = static_cast<int>(options.extractor.max_side);
  Image part;
  if (area != whole_of(picture.full)) {
    part = bounded(pixels_of(picture, area), side);
  } else if (bounded(picture.image.size(), side + 1) != picture.image.size()) {
    // Rounding may leave a reduced picture just past `side`, and that one is not reduced again.
    part = resized(picture.image, bounded(picture.image.size(), side));
  }
  const Image& image = part.pixels.empty() ? picture.image : part;
  Analysis analysis{position, picture.full, area, {}, {}, picture.origin};
  parallel_for(options.embedder != nullptr ? 3 : 2, [&](size_t job) {
    if (job == 0 && options.features) analysis.features = extract_features(to_grey(image), options.extractor);
    if (job == 1 && options.appearance) analysis.appearance = describe_appearance(image, picture.profile);
    if (job == 2) analysis.embedding = options.embedder->embed(image, picture.profile);
  });
  return analysis;
}

Analysis analyse_input(const Image& pixels, const AnalysisOptions& options) {
  return analyse(*open_pixels(pixels), {}, options);
}

Analysis analyse_input(std::string_view bytes, const AnalysisOptions& options) {
  return analyse(*open_pictures(MediaFile("", bytes)), {}, options);
}

Analysis analyse_input(const std::filesystem::path& file, const AnalysisOptions& options) {
  return analyse(*open_pictures(MediaFile(file)), {}, options);
}

}  // namespace

Image pixels_of(const Picture& picture, Rect area) {
  area = clip(area, picture.full);
  const auto across = [&](int x) {
    return static_cast<int>(int64_t{x} * picture.image.width / picture.full.width);
  };
  const auto down = [&](int y) {
    return static_cast<int>(int64_t{y} * picture.image.height / picture.full.height);
  };
  return cropped(picture.image, {across(area.x), down(area.y), std::max(1, across(area.width)),
                                 std::max(1, down(area.height))});
}

Picture read_for_region(const Pictures& pictures, Position position, std::optional<Rect> region,
                        double side) {
  return pictures.read(position, [&](const PictureHeader& header) {
    if (header.size == Size() || !region) return static_cast<int>(side);
    return static_cast<int>(
        std::min(side_for_area(header.size, clip(*region, header.size), side), kLargestDecode));
  });
}

Analysis analyse(const Pictures& pictures, Position position, const AnalysisOptions& options) {
  return naming_lack_of_memory([&] {
    position = pictures.resolve(position);
    const Picture picture = read_for_region(pictures, position, options.region, options.extractor.max_side);
    return analyse_area(picture, position,
                        options.region ? clip(*options.region, picture.full) : whole_of(picture.full),
                        options);
  });
}

Analysis analyse(const PhotoInput& photo, const AnalysisOptions& options) {
  return naming_lack_of_memory(
      [&] { return std::visit([&](const auto& input) { return analyse_input(input, options); }, photo); });
}

std::vector<Analysis> analyse_in_tiles(const Pictures& pictures, Position position,
                                       const ExtractorSettings& extractor, const Tiling& tiling,
                                       const Embedder* embedder) {
  const auto side = [&](const PictureHeader& header) {
    const std::vector<Rect> tiles = tiling(header);
    return static_cast<int>(tiles.empty() ? extractor.max_side
                                          : side_for_area(header.size, tiles[0], extractor.max_side));
  };
  return naming_lack_of_memory([&] {
    position = pictures.resolve(position);
    const Picture picture = pictures.read(position, side);
    std::vector<Rect> areas = tiling({picture.full, picture.origin});
    areas.insert(areas.begin(), whole_of(picture.full));
    std::vector<Analysis> analyses(areas.size());
    parallel_for(areas.size(), [&](size_t i) {
      analyses[i] = analyse_area(picture, position, areas[i],
                                 i == 0 ? AnalysisOptions{.extractor = extractor, .embedder = embedder}
                                        : AnalysisOptions{for_tile(extractor, areas[i])});
    });
    return analyses;
  });
}

Features photo_features(const PhotoInput& photo, const ExtractorSettings& settings) {
  Analysis analysis = analyse(photo, {.extractor = settings, .appearance = false});
  return in_pixels_of(std::move(analysis.features), {analysis.area.width, analysis.area.height});
}

}  // namespace bow
