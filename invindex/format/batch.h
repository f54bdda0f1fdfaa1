#pragma once

#include <vector>

#include "bow/invindex/format/item_source.h"
#include "bow/invindex/format/postings.h"

namespace bow {

/// Records, inverted in memory.
class Batch final : public ItemSource {
 public:
  Batch(std::vector<FileRecord> records, size_t words);

  Content content(size_t file) const override { return contents_[file]; }
  Size item_size(size_t item) const override { return items_[item].size; }
  ItemLocation location(size_t item) const override { return items_[item].location; }
  const Appearance& appearance(size_t item) const override { return items_[item].appearance; }
  std::string_view layout(size_t item) const override { return items_[item].layout; }
  std::span<const uint32_t> word_counts() const override { return word_counts_; }
  std::vector<WordId> used_words() const override { return words_with_postings(starts_); }
  ItemList items_with(WordId word) const override {
    return {ids_.data() + starts_[word], ids_.data() + starts_[word + 1]};
  }
  std::span<const uint16_t> counts_of(ItemList list) const override { return beside(list, counts_); }
  std::span<const Signature> signatures_of(ItemList list) const override { return beside(list, signatures_); }

 private:
  template <class T>
  std::span<const T> beside(ItemList list, const std::vector<T>& all) const {
    return {all.data() + (list.data() - ids_.data()), list.size()};
  }

  std::vector<Content> contents_;
  std::vector<ItemRecord> items_;
  std::vector<uint32_t> word_counts_;
  std::vector<uint32_t> starts_;
  std::vector<LocalId> ids_;
  std::vector<uint16_t> counts_;
  std::vector<Signature> signatures_;
};

}  // namespace bow
