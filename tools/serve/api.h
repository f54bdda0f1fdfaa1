#pragma once

// The operations of openapi.json.

#include "bow/base/support/recent_values.h"
#include "bow/search/duplicates.h"
#include "bow/tools/serve/http.h"
#include "bow/tools/serve/indexer.h"
#include "bow/tools/serve/lookup.h"

namespace bow::serve {

/// One filter of GET /api/images on one Index. The pointer is weak, so that a cache keeps no old commit open.
struct ListingKey {
  bool operator<(const ListingKey& other) const {
    return filter == other.filter ? index.owner_before(other.index) : filter < other.filter;
  }

  std::weak_ptr<const Index> index;
  /// The parameters `name`, `under` and `where`.
  std::tuple<std::string, decltype(SearchOptions::under), decltype(SearchOptions::where)> filter;
};

/// What the operations share.
struct Context {
  /// A thumbnail takes about 20 KB.
  static constexpr size_t kCachedThumbnails = 2000;
  /// A listing takes four bytes for each file.
  static constexpr size_t kCachedListings = 8;

  Context(const Models& models, bool watches) : collection(models), indexer(collection, watches) {}

  Collection collection;
  Indexer indexer;
  RecentValues<std::string, Thumbnail> thumbnails{kCachedThumbnails};
  RecentValues<ListingKey, std::vector<ItemId>> listings{kCachedListings};
};

// The query is the body of a POST, or the indexed photo that a GET names.
Response search(Context& context, Request& request);
Response classify(Context& context, Request& request);
Response correspondences(Context& context, Request& request);

Response duplicates(Context& context, Request& request);
Response move_aside(Context& context, Request& request);
Response move_back(Context& context, Request& request);

Response info(Context& context, Request& request);
Response list_images(Context& context, Request& request);
Response list_folders(Context& context, Request& request);
Response add_image(Context& context, Request& request);
// These take the photo by the id in the address, or else by its path.
Response get_image(Context& context, Request& request);
Response put_image(Context& context, Request& request);
Response label_image(Context& context, Request& request);
Response remove_image(Context& context, Request& request);

Response indexed_thumbnail(Context& context, Request& request);
Response posted_thumbnail(Context& context, Request& request);

Response list_disk(Context& context, Request& request);
Response build_state(Context& context, Request& request);
Response start_build(Context& context, Request& request);
Response cancel_build(Context& context, Request& request);

/// Those of the search options that change which points match.
Options correspondence_options(SearchOptions& options, Position& in_photo);
Options thumbnail_options(SearchOptions& options);

}  // namespace bow::serve
