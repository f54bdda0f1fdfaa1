#pragma once

#include <span>

#include "bow/invindex/format/postings.h"
#include "bow/invindex/format/record.h"

namespace bow {

/// The bytes of a file, and the run of items that they gave.
struct Content {
  uint64_t checksum;
  uint32_t first_item;
  uint32_t items;
};

/// Items with their inverted file: a segment on disk, or a batch on its way there.
class ItemSource {
 public:
  virtual ~ItemSource() = default;

  virtual Content content(size_t file) const = 0;
  /// It is empty unless the file is a video.
  virtual std::vector<FrameSpan> timeline(size_t file) const = 0;

  virtual Size item_size(size_t item) const = 0;
  virtual ItemLocation location(size_t item) const = 0;
  virtual const Appearance& appearance(size_t item) const = 0;
  /// It is empty unless the item has one of that model.
  virtual std::span<const int8_t> embedding(size_t item, uint64_t model) const = 0;
  /// As pack_words makes it.
  virtual std::string_view word_list(size_t item) const = 0;
  virtual size_t feature_count(size_t item) const = 0;

  virtual const Postings& postings() const = 0;
  /// They may be empty unless the vocabulary is a forest.
  virtual const Counts& counts() const = 0;
};

}  // namespace bow
