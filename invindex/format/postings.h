#pragma once

// The inverted files of a segment. A posting is one feature: its item, its signature and its keypoint. Both
// scoring and verification read it.

#include <functional>
#include <optional>

#include "bow/invindex/format/column.h"
#include "bow/invindex/format/word_list.h"

namespace bow {

/// The number of an item, or of a file, within its segment.
using LocalId = uint16_t;
constexpr size_t kMaxSegmentItems = 65535;

/// Some consecutive entries of an inverted file.
struct ListRange {
  uint32_t first = 0;
  uint32_t count = 0;
};

/// The items that have each word, ascending, one list after another.
class ItemLists {
 public:
  ItemLists() = default;
  /// `starts` has an entry for every word, and one more.
  ItemLists(std::vector<uint32_t> starts, std::vector<LocalId> items);
  /// Reads the sections whose tags start with `prefix`.
  ItemLists(const SectionFile& file, const std::string& prefix);

  /// Whether it has any entry.
  bool empty() const { return items_.size() == 0; }
  /// The words that have entries, ascending.
  std::vector<WordId> used_words() const;

  ListRange range(WordId word) const {
    if (!dense_) return listed_range(word);
    const auto ends = starts_.read(word, 2);
    return {ends[0], ends[1] - ends[0]};
  }
  /// Only checksums vouch for these numbers. Check each, or index with it into room for every LocalId.
  std::span<const LocalId> items(ListRange range) const { return items_.read(range.first, range.count); }
  void prefetch(uint32_t entry) const { items_.prefetch(entry); }

  /// Where the entries of `item` start in the list of each word, or nothing if a list lacks as many as its
  /// run claims. `items` is the number of items.
  std::optional<std::vector<uint32_t>> find(LocalId item, size_t items, std::span<const WordRun> runs) const;

 private:
  ListRange listed_range(WordId word) const;

  const SectionFile* file_ = nullptr;
  Column<WordId> words_;  ///< those that `starts_` has entries for, unless it is dense
  Column<uint32_t> starts_;
  Column<LocalId> items_;
  bool dense_ = false;  ///< `starts_` has an entry for every word of the vocabulary
};

/// An item stands in a list once for each of its features with that word.
struct Postings {
  ItemLists lists;
  Column<Signature> signatures;
  Column<PackedKeypoint> keypoints;
};

/// The histograms of a forest, which count every leaf that a feature reaches. An item stands in a list once.
/// With k-means, the postings are the histograms.
struct Counts {
  ItemLists lists;
  Column<uint16_t> counts;
};

Postings stored_postings(const SectionFile& file);
Counts stored_counts(const SectionFile& file);

// These invert `items` items in memory. `words` is the number of posting lists.
Postings invert_features(size_t items, size_t words,
                         const std::function<const LocalFeatures&(size_t)>& features_of);
Counts invert_bags(size_t items, size_t words, const std::function<const Bag&(size_t)>& bag_of);

}  // namespace bow
