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
constexpr size_t kBlockBytes = 8192;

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

/// Seeded so that a block cannot pass for one of another place or file.
uint64_t block_checksum(std::string_view bytes, uint64_t file_id, size_t block);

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
    for (size_t block = offset / kBlockBytes; block <= (offset + count * sizeof(T) - 1) / kBlockBytes;
         ++block) {
      if (!checked_[block].load(std::memory_order_relaxed)) check_block(block);
    }
    return {reinterpret_cast<const T*>(body_.data() + offset), count};
  }

  /// Checks every block.
  void check() const;

  /// Checks blocks before they are asked for, until `stop` is set. One that fails is left for its reader.
  void check_ahead(const std::atomic<bool>& stop) const;

  /// Throws DamageError, and marks the file so that the next build checks it.
  [[noreturn]] void damaged(std::string_view cause) const;

 private:
  bool is_sound(size_t block) const;
  void check_block(size_t block) const;

  MappedFile map_;
  uint32_t version_ = 0;
  SectionHeader header_{};
  std::vector<Section> sections_;
  std::string_view body_;
  mutable std::vector<std::atomic<bool>> checked_;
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
  std::vector<uint64_t> checksums_;
};

}  // namespace bow
