#include <fmt/format.h>

#include "bow/base/io/json_text.h"
#include "bow/base/support/wording.h"
#include "bow/extract/encode.h"
#include "bow/invindex/uploads.h"
#include "bow/search/json.h"
#include "bow/tools/serve/api.h"

namespace bow::serve {
namespace {

Response change_response(const std::string& path, const UpdateReport& report, int status) {
  return json_response(dump({{"path", json_text(path)}, {"images", report.photos}}), status);
}

struct ThumbnailRequest {
  explicit ThumbnailRequest(const Request& request) {
    Options options = position_options(position, "", "");
    options.push_back(count_option("size", side, 16, 2048, ""));
    apply_parameters(request, options);
  }

  uint32_t side = 320;
  Position position;
};

/// A thumbnail is encoded anew, so nothing but pixels leaves the server.
Response thumbnail_response(Thumbnail picture) {
  return {200,
          "image/jpeg",
          std::move(picture.jpeg),
          {{"Photo-Width", std::to_string(picture.full.width)},
           {"Photo-Height", std::to_string(picture.full.height)}}};
}

}  // namespace

Response info(Collection& collection, Request& request) {
  apply_parameters(request, {});
  if (const auto index = latest_if_any(collection)) return json_response(to_json(index->info()));
  return json_response(to_json(empty_index_info()));
}

Response list_images(Collection& collection, Request& request) {
  size_t offset = 0;
  size_t limit = 100;
  apply_parameters(request, {count_option("offset", offset, 0, UINT32_MAX, ""),
                             count_option("limit", limit, 1, 1000, "")});
  const auto index = latest_if_any(collection);
  const size_t total = index ? index->photos().size() : 0;
  Json images = Json::array();
  for (size_t i = offset; i < std::min(total, offset + limit); ++i) {
    const auto& [path, photo] = index->photos()[i];
    const IndexedPhoto indexed = index->photo(photo);
    images.push_back({{"path", json_text(path)},
                      {"width", indexed.size.width},
                      {"height", indexed.size.height},
                      {"uploaded", is_upload(index->models(), path)}});
    if (indexed.kind == Kind::kDocument) images.back()["pages"] = indexed.pages;
    if (indexed.kind == Kind::kVideo) images.back()["duration"] = index->duration(photo);
  }
  return json_response(dump({{"total", total}, {"offset", offset}, {"images", std::move(images)}}));
}

Response add_image(Collection& collection, Request& request) {
  const std::string name = request.take("name").value_or("");
  apply_parameters(request, {});
  const UpdateReport report =
      collection.update({.adopt_vocabulary = false, .uploads = {{name, request.body}}});
  Response response =
      change_response(report.stored[0], report, report.added + report.refreshed > 0 ? 201 : 200);
  response.headers["Location"] = "/api/thumbnail?path=" + percent_encoded(report.stored[0]);
  return response;
}

Response remove_image(Collection& collection, Request& request) {
  const std::string path = request.require("path");
  apply_parameters(request, {});
  require_photo(latest_if_any(collection).get(), path);
  const UpdateReport report =
      collection.update({.remove = {path}, .adopt_vocabulary = false, .delete_uploads = true});
  if (report.removed == 0)
    throw Error(fmt::format("cannot remove {}: the index or its folders have changed", path),
                worded("run bow-build-index"));
  return change_response(path, report, 200);
}

Response indexed_thumbnail(Collection& collection, Request& request) {
  const std::string path = request.require("path");
  const ThumbnailRequest asked(request);
  const auto index = latest_if_any(collection);
  const ItemId photo = require_photo(index.get(), path);
  const uint64_t content = index->photo(photo).checksum;
  const std::string tag = fmt::format("\"{:016x}-{}\"", content, asked.side);
  Response response{304, "", ""};
  try {
    if (request.header("if-none-match") != tag)
      response = thumbnail_response(index->thumbnail(photo, static_cast<int>(asked.side), asked.position));
  } catch (const PhotoError& error) {
    throw HttpError(404, worded("cannot show {}: {}", path, error.cause()), error.remedy());
  }
  response.headers.insert({{"ETag", tag}, {"Cache-Control", "private, no-cache"}});
  return response;
}

Response posted_thumbnail(Collection& /*collection*/, Request& request) {
  try {
    const ThumbnailRequest asked(request);
    return thumbnail_response(thumbnail_of(request.body, static_cast<int>(asked.side), asked.position));
  } catch (const PhotoError& error) {
    throw PhotoError(worded("cannot show the photo: {}", error.cause()), error.remedy());
  }
}

}  // namespace bow::serve
