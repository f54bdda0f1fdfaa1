#pragma once

#include "bow/invindex/snapshot.h"
#include "bow/search/options.h"

namespace bow {

/// The words and features of a query, or of its mirror image.
struct View {
  Bag bag;
  Layout layout;
  bool mirrored = false;
};

/// A photo, or a region of one, ready to be searched for.
struct Query {
  std::string name;
  Rect area;  ///< what the views show, in pixels of the full-size photo
  std::vector<View> views;
  Appearance appearance;
  uint64_t content = 0;  ///< the checksum of its file, if it has one
  bool stored = false;   ///< its words come from the index, not from its pixels
};

// These apply the region and mirror options. They throw PhotoError with the cause alone.
Query query_from_bytes(std::string_view bytes, const Vocabulary& vocabulary, const SearchOptions& options);
Query query_from_pixels(const Image& image, const Vocabulary& vocabulary, const SearchOptions& options);

Query query_from_index(const Snapshot& snapshot, PhotoId photo);

}  // namespace bow
