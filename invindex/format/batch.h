#pragma once

#include <vector>

#include "bow/invindex/format/photo_source.h"

namespace bow {

/// Records, inverted in memory.
class Batch final : public PhotoSource {
 public:
  Batch(std::vector<PhotoRecord> records, size_t words);

  size_t size() const override { return records_.size(); }
  std::string_view stored_path(size_t photo) const override { return records_[photo].path; }
  const Identity& identity(size_t photo) const override { return records_[photo].identity; }
  const Appearance& appearance(size_t photo) const override { return records_[photo].appearance; }
  std::string_view layout(size_t photo) const override { return records_[photo].layout; }
  std::span<const uint32_t> word_counts() const override { return word_counts_; }
  std::span<const LocalId> photos_with(WordId word) const override { return list(photos_, word); }
  std::span<const uint16_t> counts_of(WordId word) const override { return list(counts_, word); }
  std::span<const Signature> signatures_of(WordId word) const override { return list(signatures_, word); }

 private:
  template <class T>
  std::span<const T> list(const std::vector<T>& all, WordId word) const {
    return {all.data() + starts_[word], all.data() + starts_[word + 1]};
  }

  std::vector<PhotoRecord> records_;
  std::vector<uint32_t> word_counts_;
  std::vector<uint32_t> starts_;
  std::vector<LocalId> photos_;
  std::vector<uint16_t> counts_;
  std::vector<Signature> signatures_;
};

}  // namespace bow
