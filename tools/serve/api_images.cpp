#include <fmt/format.h>

#include "bow/base/io/envelope.h"
#include "bow/base/io/json_text.h"
#include "bow/base/support/wording.h"
#include "bow/extract/decode.h"
#include "bow/extract/encode.h"
#include "bow/extract/formats/colour_profile.h"
#include "bow/extract/formats/photo_file.h"
#include "bow/search/json.h"
#include "bow/tools/serve/api.h"
#include "bow/tools/serve/changes.h"

namespace bow::serve {
namespace {

Response change_response(const Change& change, int status) {
  return json_response(dump({{"path", json_text(change.path)}, {"images", change.images}}), status);
}

int thumbnail_side(const Request& request) {
  size_t side = 320;
  apply_parameters(request, {count_option("size", side, 16, 2048, "")});
  return static_cast<int>(side);
}

/// Encoded anew, so that nothing but pixels leaves the server.
Response thumbnail_response(std::string_view bytes, int side) {
  Picture picture = decode(bytes, side);
  // A panorama is decoded larger than `side`.
  const double excess = std::max(picture.image.width, picture.image.height) / static_cast<double>(side);
  if (excess > 1) picture.image = resized(picture.image, scaled(picture.image.size(), 1 / excess));
  return {200,
          "image/jpeg",
          encode_jpeg(in_srgb(picture.image, picture.profile)),
          {{"Photo-Width", std::to_string(picture.full.width)},
           {"Photo-Height", std::to_string(picture.full.height)}}};
}

}  // namespace

Response info(Collection& collection, Request& request) {
  apply_parameters(request, {});
  if (const auto index = collection.latest())
    return json_response(to_json(describe_index(index->models(), index->commit())));
  IndexInfo empty;
  empty.format = kFormatVersion;
  empty.advice = {"there is no index yet; add photos, or run bow-build-index"};
  return json_response(to_json(empty));
}

Response list_images(Collection& collection, Request& request) {
  size_t offset = 0;
  size_t limit = 100;
  apply_parameters(request, {count_option("offset", offset, 0, UINT32_MAX, ""),
                             count_option("limit", limit, 1, 1000, "")});
  const auto index = collection.latest();
  const size_t total = index ? index->photos().size() : 0;
  Json images = Json::array();
  for (size_t i = offset; i < std::min(total, offset + limit); ++i) {
    const auto& [path, photo] = index->photos()[i];
    const Size size = index->snapshot().identity(photo).size;
    images.push_back({{"path", json_text(path)},
                      {"width", size.width},
                      {"height", size.height},
                      {"uploaded", is_upload(index->models(), path)}});
  }
  return json_response(dump({{"total", total}, {"offset", offset}, {"images", std::move(images)}}));
}

Response add_image(Collection& collection, Request& request) {
  const std::string name = request.take("name").value_or("");
  apply_parameters(request, {});
  const Change change = add_upload(collection, name, request.body);
  Response response = change_response(change, change.changed ? 201 : 200);
  response.headers["Location"] = "/api/thumbnail?path=" + percent_encoded(change.path);
  return response;
}

Response remove_image(Collection& collection, Request& request) {
  const std::string path = request.require("path");
  apply_parameters(request, {});
  return change_response(remove_photo(collection, path), 200);
}

Response indexed_thumbnail(Collection& collection, Request& request) {
  const std::string path = request.require("path");
  const int side = thumbnail_side(request);
  const auto index = collection.latest();
  const PhotoId photo = require_photo(index.get(), path);
  const uint64_t content = index->snapshot().identity(photo).content;
  const std::string tag = fmt::format("\"{:016x}-{}\"", content, side);
  Response response{304, "", ""};
  try {
    if (request.header("if-none-match") != tag) {
      const PhotoFile file(path);
      require_unchanged(*index, photo, file.bytes());
      response = thumbnail_response(file.bytes(), side);
    }
  } catch (const PhotoError& error) {
    throw HttpError(404, worded("cannot show {}: {}", path, error.cause()), error.remedy());
  }
  response.headers.insert({{"ETag", tag}, {"Cache-Control", "private, no-cache"}});
  return response;
}

Response posted_thumbnail(Collection& /*collection*/, Request& request) {
  try {
    return thumbnail_response(request.body, thumbnail_side(request));
  } catch (const PhotoError& error) {
    throw PhotoError(worded("cannot show the photo: {}", error.cause()), error.remedy());
  }
}

}  // namespace bow::serve
