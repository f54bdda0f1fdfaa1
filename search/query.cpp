#include "bow/search/query.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bow/base/io/bytes.h"
#include "bow/base/parallel.h"
#include "bow/extract/decode.h"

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

Rect area_of(Size full, const SearchOptions& options) {
  return options.region ? clip(*options.region, full) : Rect{0, 0, full.width, full.height};
}

Query query_from_picture(Picture picture, const Vocabulary& vocabulary, const SearchOptions& options) {
  const Rect area = area_of(picture.full, options);
  Image image = std::move(picture.image);
  if (options.region) {
    const auto across = [&](int x) {
      return static_cast<int>(int64_t{x} * image.width / picture.full.width);
    };
    const auto down = [&](int y) {
      return static_cast<int>(int64_t{y} * image.height / picture.full.height);
    };
    image = cropped(image, {across(area.x), down(area.y), std::max(1, across(area.width)),
                            std::max(1, down(area.height))});
  }
  image = bounded(std::move(image), static_cast<int>(vocabulary.extractor().max_side));
  Query query{"", area, {}, {}};
  // A query costs no storage, and half as many features again confirm views that differ much in scale.
  ExtractorSettings settings = vocabulary.extractor();
  settings.max_features += settings.max_features / 2;
  parallel_for(2, [&](size_t job) {
    if (job == 0) {
      query.features = extract_features(to_grey(image), settings);
    } else {
      query.appearance = describe_appearance(image, picture.profile);
      vocabulary.prepare();
    }
  });
  for (const QueryTransform transform : kQueryTransforms) {
    if ((options.mirror || !transform.mirrored) && (options.negative || !transform.negative))
      query.variants.push_back(variant_of(query.features, transform, vocabulary));
  }
  return query;
}

}  // namespace

QueryVariant variant_of(const Features& features, QueryTransform transform, const Vocabulary& vocabulary) {
  const Features seen = transformed(features, transform);
  Quantised quantised = quantise(vocabulary, seen.descriptors, Purpose::kQuery);
  LocalFeatures layout = local_features_of(quantised, seen);
  return {std::move(quantised.bag), std::move(layout), transform};
}

Query query_from_bytes(std::string_view bytes, const Vocabulary& vocabulary, const SearchOptions& options) {
  double side = vocabulary.extractor().max_side;
  if (options.region) {
    const Size full = photo_size(bytes);
    const Rect area = area_of(full, options);
    side =
        std::clamp(side * nominal_side(full) / nominal_side({area.width, area.height}), side, kLargestDecode);
  }
  Query query = query_from_picture(decode(bytes, static_cast<int>(side)), vocabulary, options);
  query.content = checksum(bytes);
  return query;
}

Query query_from_pixels(const Image& image, const Vocabulary& vocabulary, const SearchOptions& options) {
  if (image.pixels.empty()) throw PhotoError("it has no pixels");
  return query_from_picture({image, image.size()}, vocabulary, options);
}

Query query_from_index(const Snapshot& snapshot, PhotoId photo) {
  const Identity& identity = snapshot.identity(photo);
  Query query{snapshot.path(photo),
              {0, 0, identity.size.width, identity.size.height},
              {},
              snapshot.appearance(photo),
              identity.content,
              true};
  query.variants.push_back({snapshot.bag(photo), snapshot.layout(photo)});
  return query;
}

}  // namespace bow
