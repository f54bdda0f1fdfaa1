#pragma once

#include <atomic>
#include <vector>

#include "bow/base/io/files.h"
#include "bow/invindex/format/photo_source.h"
#include "bow/invindex/format/segment_format.h"

namespace bow {

/// An immutable, memory-mapped part of the index. Opening reads the header alone. Every block is checked
/// when it is first touched, so any call may throw DamageError.
class Segment final : public PhotoSource {
 public:
  explicit Segment(const fs::path& file);

  uint64_t id() const { return header_.id; }
  uint64_t vocabulary() const { return header_.vocabulary; }
  size_t words() const { return header_.words; }
  size_t bytes() const { return map_.bytes().size(); }

  size_t size() const override { return header_.photos; }
  std::string_view stored_path(size_t photo) const override;
  const Identity& identity(size_t photo) const override { return entry(photo).identity; }
  const Appearance& appearance(size_t photo) const override;
  std::string_view layout(size_t photo) const override;
  std::span<const uint32_t> word_counts() const override;
  /// Only checksums vouch for these numbers: index with them into room for every LocalId, or check them.
  std::span<const LocalId> photos_with(WordId word) const override;
  std::span<const uint16_t> counts_of(WordId word) const override;
  std::span<const Signature> signatures_of(WordId word) const override;
  size_t list_size(WordId word) const;

  /// Checks every block.
  void check() const;

  /// Throws DamageError, and marks the file so that the next build looks at it.
  [[noreturn]] void damaged(std::string_view cause) const;

 private:
  template <class T>
  std::span<const T> items(segment_format::Section section, uint64_t first, uint64_t count) const;
  template <class T>
  std::span<const T> list(segment_format::Section section, WordId word) const;
  const segment_format::PhotoEntry& entry(size_t photo) const;
  void check_block(size_t block) const;

  fs::path file_;
  MappedFile map_;
  segment_format::Header header_{};
  std::string_view body_;
  mutable std::vector<std::atomic<bool>> checked_;
};

}  // namespace bow
