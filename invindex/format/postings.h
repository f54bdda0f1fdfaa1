#pragma once

// The inverted file of a segment. A posting is an item's number, its count of the word, and its signature.

#include "bow/invindex/format/item_source.h"
#include "bow/invindex/format/section_file.h"

namespace bow {

/// Reads the posting lists of a segment's file, which must outlive it.
class Postings {
 public:
  explicit Postings(const SectionFile& file);

  std::vector<WordId> used_words() const;
  size_t list_size(WordId word) const { return bounds(word).count; }
  /// Only checksums vouch for these numbers. Check each, or index with it into room for every LocalId.
  ItemList items(WordId word) const {
    const Bounds run = bounds(word);
    return file_.read<LocalId>(items_, run.first, run.count);
  }
  std::span<const uint16_t> counts(ItemList list) const { return beside<uint16_t>(list, counts_); }
  std::span<const Signature> signatures(ItemList list) const { return beside<Signature>(list, signatures_); }

 private:
  struct Bounds {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  Bounds bounds(WordId word) const;
  std::span<const WordId> listed_words() const {
    return file_.read<WordId>(words_, 0, words_.size / sizeof(WordId));
  }
  /// The bounds come from the list itself. Read from the file again, they could have changed with its length.
  template <class T>
  std::span<const T> beside(ItemList list, const Section& section) const {
    return list.empty() ? std::span<const T>()
                        : file_.read<T>(section, file_.index_of(items_, list.data()), list.size());
  }

  const SectionFile& file_;
  Section words_;  ///< those that `starts_` has entries for, unless it is dense
  Section starts_;
  Section items_;
  Section counts_;
  Section signatures_;
  bool dense_;  ///< `starts_` has an entry for every word of the vocabulary
};

/// The words whose lists are not empty, where `starts` has an entry for every word and one more.
std::vector<WordId> words_with_postings(std::span<const uint32_t> starts);

/// A source of postings, and the number that each of its items gets in the new segment.
struct Renumbering {
  static constexpr LocalId kLeftOut = kMaxSegmentItems;

  const ItemSource* source;
  std::vector<LocalId> new_ids = std::vector<LocalId>(kMaxSegmentItems + 1, kLeftOut);
};

constexpr size_t kPostingSections = 5;

/// `words` is the size of the vocabulary.
void write_postings(SectionWriter& out, std::span<const Renumbering> sources, size_t words);

}  // namespace bow
