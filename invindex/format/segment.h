#pragma once

#include <memory>

#include "bow/base/support/lazy.h"
#include "bow/invindex/format/item_source.h"

namespace bow {

constexpr FileKind kSegmentFile{"BOWSEGMT", 2};

struct ItemEntry {
  uint64_t words_offset;  ///< of its word list, or in format 1 of its layout
  uint32_t words_size;
  uint32_t file;
  Size size;
};

struct SpanEntry {
  uint32_t file;
  FrameSpan span;
};

/// An immutable part of the index: the items of some files, and their inverted file. Any call may throw
/// DamageError.
class Segment final : public ItemSource {
 public:
  explicit Segment(const fs::path& path);

  const std::shared_ptr<const SectionFile>& storage() const { return file_; }
  uint64_t id() const { return file_->header().id; }
  uint64_t vocabulary() const { return file_->header().owner; }
  size_t posting_lists() const { return file_->header().words; }
  /// How many items it has.
  size_t size() const { return file_->header().items; }
  size_t files() const { return files_; }
  bool is_format_1() const { return file_->version() == 1; }
  /// Whether every item is a whole photo.
  bool holds_only_photos() const { return locations_.size == 0; }

  Content content(size_t file) const override;
  std::vector<FrameSpan> timeline(size_t file) const override;
  size_t file_of(size_t item) const;
  Size item_size(size_t item) const override { return entry(item).size; }
  ItemLocation location(size_t item) const override;
  const Appearance& appearance(size_t item) const override;
  /// The id of the model whose embeddings it holds, or zero.
  uint64_t embedding_model() const;
  std::span<const int8_t> embedding(size_t item, uint64_t model) const override;
  /// Those of a run of items, with zeros where one is missing. It is empty unless they are of that model.
  std::span<const int8_t> embeddings(size_t begin, size_t end, uint64_t model) const;
  std::string_view word_list(size_t item) const override;
  size_t feature_count(size_t item) const override;

  /// Format 1 has its features by item, and they are inverted in memory when this is first called.
  const Postings& postings() const override;
  const Counts& counts() const override { return counts_; }

  /// The features of an item, gathered from the posting lists. If `wanted` is not empty, it has an entry for
  /// each word, and the features of a word with a zero are left out.
  LocalFeatures features(size_t item, std::span<const uint8_t> wanted = {}) const;
  /// `words` is the size of the vocabulary.
  Bag bag(size_t item, size_t words) const;

  [[noreturn]] void damaged(std::string_view cause) const { file_->damaged(cause); }

 private:
  std::string_view stored_words(size_t item) const;
  std::vector<uint32_t> find(const ItemLists& lists, size_t item, std::span<const WordRun> runs) const;
  /// Calls `parse`, and blames this file for a DamageError.
  template <class Parse>
  auto parsing(const Parse& parse) const;
  ItemEntry entry(size_t item) const;

  std::shared_ptr<const SectionFile> file_;
  Postings postings_;
  Lazy<Postings> inverted_layouts_;
  Counts counts_;
  size_t files_ = 0;
  Section contents_{};
  Section entries_{};
  Section locations_{};
  Section spans_{};
  Section feature_counts_{};
  Section appearances_{};
  Section embedding_model_{};
  Section embeddings_{};
  Section word_lists_{};
};

std::string segment_name(uint64_t id);

}  // namespace bow
