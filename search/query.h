#pragma once

#include "bow/extract/transform.h"
#include "bow/invindex/read/snapshot.h"
#include "bow/search/options.h"

namespace bow {

/// The words and features of a query in one transform.
struct QueryVariant {
  Bag bag;
  LocalFeatures layout;
  QueryTransform transform = {};
};

/// A photo, or a region of one, ready to be searched for.
struct Query {
  std::string name;
  Rect area;  ///< what the views show, in pixels of the full-size photo
  std::vector<QueryVariant> variants;
  Appearance appearance;
  uint64_t content = 0;    ///< the checksum of its file, if it has one
  bool stored = false;     ///< its words come from the index, not from its pixels
  Features features = {};  ///< unless it is stored; the best come first
};

/// `features` are those of the query as it is.
QueryVariant variant_of(const Features& features, QueryTransform transform, const Vocabulary& vocabulary);

// These apply the region, mirror and negative options. They throw PhotoError with the cause alone.
Query query_from_bytes(std::string_view bytes, const Vocabulary& vocabulary, const SearchOptions& options);
Query query_from_pixels(const Image& image, const Vocabulary& vocabulary, const SearchOptions& options);

Query query_from_index(const Snapshot& snapshot, PhotoId photo);

}  // namespace bow
