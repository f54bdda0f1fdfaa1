#pragma once

// The container of segments and file tables: a sealed header, tagged sections, and a checksum for each block.
// docs/file-format.md describes it.

#include <array>
#include <atomic>
#include <span>
#include <vector>

#include "bow/base/io/envelope.h"
#include "bow/base/io/files.h"
#include "bow/base/os/mapped_file.h"

namespace bow {

constexpr size_t kBodyAlignment = 512;  ///< the sections start at the next multiple after the header
constexpr size_t kSectionAlignment = 64;

struct SectionHeader {
  uint64_t id;
  uint64_t owner;  ///< the id of a segment's vocabulary, or of a file table's segment
  uint32_t items;
  uint32_t words;
  uint64_t body_size;
};

/// These follow the header. A section that a file lacks is empty.
struct Section {
  std::array<char, 8> tag;
  uint64_t offset;  ///< within the body
  uint64_t size;
};

/// How a body is cut into blocks. A search reads a few bytes from each of a million places, and must check
/// the whole block around each, so blocks are small.
struct BlockLayout {
  static constexpr BlockLayout of_version(uint32_t version) {
    return version == 1 ? BlockLayout{13, 8} : BlockLayout{9, 4};
  }
  constexpr size_t bytes() const { return size_t{1} << shift; }
  constexpr size_t blocks_in(uint64_t size) const { return (size + bytes() - 1) >> shift; }

  /// The stored checksums of the blocks in `part`, of which the first has the number `first`.
  std::string checksums(std::string_view part, uint64_t file_id, size_t first) const;

  int shift;  ///< the logarithm of a block's size
  size_t checksum_bytes;
};

/// An immutable, memory-mapped file of sections. Opening reads the header alone. Every block is checked when
/// it is first read, so any call may throw DamageError.
class SectionFile {
 public:
  SectionFile(const fs::path& file, FileKind kind);

  uint32_t version() const { return version_; }
  const SectionHeader& header() const { return header_; }
  const MappedFile& map() const { return map_; }

  /// Tags that no reader asks for are ignored, which lets a later version add sections.
  Section section(std::string_view tag) const;
  /// The same, for a section that must hold exactly `count` values.
  template <class T>
  Section array(std::string_view tag, uint64_t count) const {
    const Section found = section(tag);
    if (found.size != count * sizeof(T)) damaged("a section has the wrong size");
    return found;
  }

  template <class T>
  std::span<const T> read(const Section& section, uint64_t first, uint64_t count) const {
    const uint64_t held = section.size / sizeof(T);
    if (first > held || count > held - first) damaged("an entry points outside its section");
    if (count == 0) return {};
    const uint64_t offset = section.offset + first * sizeof(T);
    const size_t last = (offset + count * sizeof(T) - 1) >> layout_.shift;
    for (size_t block = offset >> layout_.shift; block <= last; ++block) {
      if (!is_checked(block)) check_block(block);
    }
    return {reinterpret_cast<const T*>(body_.data() + offset), count};
  }

  /// Starts to fetch all that reading this byte of the body will need.
  void prefetch(uint64_t offset) const {
    if (offset >= body_.size()) return;
    __builtin_prefetch(body_.data() + offset);
    if (!is_checked(offset >> layout_.shift)) prefetch_block(offset >> layout_.shift);
  }

  /// Checks every block.
  void check() const;

  /// Checks blocks before they are asked for, until `stop` is set. One that fails is left for its reader.
  void check_ahead(const std::atomic<bool>& stop) const;

  /// Throws DamageError, and marks the file so that the next build checks it.
  [[noreturn]] void damaged(std::string_view cause) const;

 private:
  bool is_checked(size_t block) const {
    return (checked_[block / 64].load(std::memory_order_relaxed) >> block % 64 & 1) != 0;
  }
  size_t blocks() const { return layout_.blocks_in(header_.body_size); }
  std::string_view block_bytes(size_t block) const;
  const char* stored_checksum(size_t block) const;
  void prefetch_block(size_t block) const;
  /// Returns whether the block has its checksum, and if so marks it as checked.
  bool try_block(size_t block) const;
  void check_block(size_t block) const;

  MappedFile map_;
  uint32_t version_ = 0;
  SectionHeader header_{};
  std::vector<Section> sections_;
  std::string_view body_;
  BlockLayout layout_{};
  mutable std::vector<std::atomic<uint64_t>> checked_;  ///< a bit for each block
};

/// Streams sections to a file, which appears on commit().
class SectionWriter {
 public:
  /// The header has room for `most_sections`.
  SectionWriter(const fs::path& file, FileKind kind, const SectionHeader& header, size_t most_sections);

  /// Makes a section of all that `fill` puts.
  template <class Fill>
  void section(std::string_view tag, const Fill& fill) {
    Section& entry = begin(tag);
    fill();
    entry.size = position() - entry.offset;
  }
  void put(std::string_view bytes);
  void commit();

 private:
  uint64_t position() const { return header_.body_size + buffer_.size(); }
  Section& begin(std::string_view tag);
  void flush(size_t count);

  AtomicFile file_;
  FileKind kind_;
  SectionHeader header_;
  std::vector<Section> sections_;
  size_t used_ = 0;
  size_t body_offset_;
  std::string buffer_;
  std::string checksums_;
};

}  // namespace bow
