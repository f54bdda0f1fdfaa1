#pragma once

#include <memory>

#include "bow/invindex/format/postings.h"

namespace bow {

constexpr FileKind kSegmentFile{"BOWSEGMT", 2};

struct ItemEntry {
  uint64_t layout_offset;
  uint32_t layout_size;
  uint32_t file;
  Size size;
};

/// An immutable part of the index: the items of some files, and their inverted file. Any call may throw
/// DamageError.
class Segment final : public ItemSource {
 public:
  explicit Segment(const fs::path& path);

  const std::shared_ptr<const SectionFile>& storage() const { return file_; }
  uint64_t id() const { return file_->header().id; }
  uint64_t vocabulary() const { return file_->header().owner; }
  size_t words() const { return file_->header().words; }
  /// How many items it has.
  size_t size() const { return file_->header().items; }
  size_t files() const { return files_; }
  /// Whether every item is a whole photo.
  bool holds_only_photos() const { return locations_.size == 0; }

  Content content(size_t file) const override;
  size_t file_of(size_t item) const;
  Size item_size(size_t item) const override { return entry(item).size; }
  ItemLocation location(size_t item) const override;
  const Appearance& appearance(size_t item) const override;
  std::string_view layout(size_t item) const override;
  std::span<const uint32_t> word_counts() const override;

  std::vector<WordId> used_words() const override { return postings_.used_words(); }
  ItemList items_with(WordId word) const override { return postings_.items(word); }
  std::span<const uint16_t> counts_of(ItemList list) const override { return postings_.counts(list); }
  std::span<const Signature> signatures_of(ItemList list) const override {
    return postings_.signatures(list);
  }
  size_t list_size(WordId word) const { return postings_.list_size(word); }

  [[noreturn]] void damaged(std::string_view cause) const { file_->damaged(cause); }

 private:
  bool is_format_1() const { return file_->version() == 1; }
  ItemEntry entry(size_t item) const;

  std::shared_ptr<const SectionFile> file_;
  Postings postings_;
  size_t files_ = 0;
  Section contents_{};
  Section entries_{};
  Section locations_{};
  Section word_counts_{};
  Section appearances_{};
  Section layouts_{};
};

std::string segment_name(uint64_t id);

}  // namespace bow
