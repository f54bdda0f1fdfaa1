#include <fmt/format.h>

#include "bow/base/support/wording.h"
#include "bow/tools/serve/api.h"

namespace bow::serve {
namespace {

/// Larger thumbnails are looked at one at a time, and would crowd the cache.
constexpr uint32_t kLargestCached = 480;

struct ThumbnailRequest {
  explicit ThumbnailRequest(const Request& request) {
    Options options = thumbnail_options(part);
    options.push_back(count_option("size", side, 16, 4096, ""));
    apply_parameters(request, options);
  }

  std::string key() const {
    const Rect region = part.region.value_or(Rect());
    return fmt::format("{}-{}-{}-{}-{}-{}-{}", side, part.position.page, part.position.time.value_or(-1),
                       region.x, region.y, region.width, region.height);
  }

  uint32_t side = 320;
  SearchOptions part;
};

/// A thumbnail is encoded anew, so nothing but pixels leaves the server.
Response thumbnail_response(Thumbnail picture) {
  return {200,
          "image/jpeg",
          std::move(picture.jpeg),
          {{"Photo-Width", std::to_string(picture.full.width)},
           {"Photo-Height", std::to_string(picture.full.height)},
           {"Photo-Pages", std::to_string(picture.pages)}}};
}

}  // namespace

Options thumbnail_options(SearchOptions& options) {
  Options accepted = position_options(options.position, "", "the file");
  accepted.push_back(find_option(options_of(options), "region"));
  accepted.back().help = "This part of the picture alone, in pixels";
  return accepted;
}

Response indexed_thumbnail(Context& context, Request& request) {
  const std::string path = request.require("path");
  const std::optional<std::string> version = request.take("version");
  const ThumbnailRequest asked(request);
  const auto index = latest_if_any(context.collection);
  const ItemId photo = require_photo(index.get(), path);
  const std::string own_version = version_of(index->photo(photo));
  const std::string tag = fmt::format("\"{}-{}\"", own_version, asked.key());
  const auto make = [&] {
    return index->thumbnail(photo, static_cast<int>(asked.side), asked.part.position, asked.part.region);
  };
  Response response{304, "", ""};
  try {
    if (request.header("if-none-match") != tag)
      response = thumbnail_response(asked.side <= kLargestCached && index->is_untouched(photo)
                                        ? *context.thumbnails.get(tag, make)
                                        : make());
  } catch (const PhotoError& error) {
    throw HttpError(404, worded("cannot show {}: {}", path, error.cause()), error.remedy());
  }
  // An address that names the photo's bytes never gives another picture.
  response.headers.insert({{"ETag", tag},
                           {"Cache-Control", version == own_version ? "private, max-age=2592000, immutable"
                                                                    : "private, no-cache"}});
  return response;
}

Response posted_thumbnail(Context& /*context*/, Request& request) {
  try {
    const ThumbnailRequest asked(request);
    return thumbnail_response(
        thumbnail_of(request.body, static_cast<int>(asked.side), asked.part.position, asked.part.region));
  } catch (const PhotoError& error) {
    throw PhotoError(worded("cannot show the photo: {}", error.cause()), error.remedy());
  }
}

}  // namespace bow::serve
