#pragma once

#include <span>

#include "bow/invindex/format/record.h"

namespace bow {

/// The number of an item, or of a file, within its segment.
using LocalId = uint16_t;
constexpr size_t kMaxSegmentItems = 65535;

/// The items of one posting list, ascending.
using ItemList = std::span<const LocalId>;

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

  virtual Size item_size(size_t item) const = 0;
  virtual ItemLocation location(size_t item) const = 0;
  virtual const Appearance& appearance(size_t item) const = 0;
  virtual std::string_view layout(size_t item) const = 0;
  /// How many different words each item has.
  virtual std::span<const uint32_t> word_counts() const = 0;

  /// The words that have postings, ascending.
  virtual std::vector<WordId> used_words() const = 0;
  // The posting list of a word is three arrays of one length. Each is read and checked only if it is asked
  // for.
  // The last two take what the first gave.
  virtual ItemList items_with(WordId word) const = 0;
  virtual std::span<const uint16_t> counts_of(ItemList list) const = 0;
  virtual std::span<const Signature> signatures_of(ItemList list) const = 0;
};

}  // namespace bow
