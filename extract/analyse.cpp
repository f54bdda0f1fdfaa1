#include "bow/extract/analyse.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/io/bytes.h"
#include "bow/base/parallel.h"
#include "bow/extract/decode.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/formats/photo_file.h"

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

/// The pixels that show `area` of the full-size photo.
Image pixels_of(const Picture& picture, Rect area) {
  const auto across = [&](int x) {
    return static_cast<int>(int64_t{x} * picture.image.width / picture.full.width);
  };
  const auto down = [&](int y) {
    return static_cast<int>(int64_t{y} * picture.image.height / picture.full.height);
  };
  return cropped(picture.image, {across(area.x), down(area.y), std::max(1, across(area.width)),
                                 std::max(1, down(area.height))});
}

/// Without a region, `picture` is reduced already.
Analysis analyse_picture(Picture picture, const AnalysisOptions& options) {
  Analysis analysis{{0, 0, picture.full.width, picture.full.height}, {}, {}, 0, picture.pages};
  if (options.region) {
    analysis.area = clip(*options.region, picture.full);
    picture.image = bounded(pixels_of(picture, analysis.area), static_cast<int>(options.extractor.max_side));
  }
  parallel_for(2, [&](size_t job) {
    if (job == 0 && options.features)
      analysis.features = extract_features(to_grey(picture.image), options.extractor);
    if (job == 1 && options.appearance)
      analysis.appearance = describe_appearance(picture.image, picture.profile);
  });
  return analysis;
}

Analysis analyse_input(const Image& pixels, const AnalysisOptions& options) {
  if (pixels.pixels.empty()) throw PhotoError("it has no pixels");
  const auto side = static_cast<int>(options.extractor.max_side);
  return analyse_picture({options.region ? pixels : bounded(pixels, side), pixels.size()}, options);
}

Analysis analyse_input(std::string_view bytes, const AnalysisOptions& options) {
  double side = options.extractor.max_side;
  if (options.region) {
    const Size full = photo_size(bytes);
    const Rect area = clip(*options.region, full);
    side =
        std::clamp(side * nominal_side(full) / nominal_side({area.width, area.height}), side, kLargestDecode);
  }
  Analysis analysis = analyse_picture(decode(bytes, static_cast<int>(side)), options);
  analysis.content = checksum(bytes);
  return analysis;
}

Analysis analyse_input(const std::filesystem::path& file, const AnalysisOptions& options) {
  return analyse_input(PhotoFile(file).bytes(), options);
}

}  // namespace

Analysis analyse(const PhotoInput& photo, const AnalysisOptions& options) {
  return naming_lack_of_memory(
      [&] { return std::visit([&](const auto& input) { return analyse_input(input, options); }, photo); });
}

Features photo_features(const PhotoInput& photo, const ExtractorSettings& settings) {
  Analysis analysis = analyse(photo, {.extractor = settings, .appearance = false});
  Features& features = analysis.features;
  const float across = static_cast<float>(analysis.area.width) / static_cast<float>(features.size.width);
  const float down = static_cast<float>(analysis.area.height) / static_cast<float>(features.size.height);
  for (Keypoint& point : features.keypoints)
    point = {point.x * across, point.y * down, point.scale * across, point.angle, point.response};
  features.size = {analysis.area.width, analysis.area.height};
  return std::move(features);
}

}  // namespace bow
