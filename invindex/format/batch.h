#pragma once

#include <vector>

#include "bow/invindex/format/item_source.h"

namespace bow {

/// Records, inverted in memory.
class Batch final : public ItemSource {
 public:
  Batch(std::vector<FileRecord> records, const Vocabulary& vocabulary);

  Content content(size_t file) const override { return contents_[file]; }
  std::vector<FrameSpan> timeline(size_t file) const override { return timelines_[file]; }
  Size item_size(size_t item) const override { return items_[item].size; }
  ItemLocation location(size_t item) const override { return items_[item].location; }
  const Appearance& appearance(size_t item) const override { return items_[item].appearance; }
  std::span<const int8_t> embedding(size_t item, uint64_t model) const override {
    const Embedding& held = items_[item].embedding;
    return std::span(held.values).first(held.model == model ? held.values.size() : 0);
  }
  std::string_view word_list(size_t item) const override { return word_lists_[item]; }
  size_t feature_count(size_t item) const override { return items_[item].features.words.size(); }
  const Postings& postings() const override { return postings_; }
  const Counts& counts() const override { return counts_; }

 private:
  std::vector<Content> contents_;
  std::vector<std::vector<FrameSpan>> timelines_;
  std::vector<ItemRecord> items_;
  std::vector<std::string> word_lists_;
  Postings postings_;
  Counts counts_;
};

}  // namespace bow
