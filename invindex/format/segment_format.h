#pragma once

// The bytes of a segment file. docs/file-format.md describes them.

#include <array>
#include <string_view>
#include <type_traits>

#include <fmt/format.h>

#include "bow/invindex/format/record.h"

namespace bow::segment_format {

constexpr std::string_view kMagic = "BOWSEGMT";
constexpr size_t kBodyOffset = 512;   ///< the sealed Header comes before
constexpr size_t kBlockBytes = 8192;  ///< each has a checksum
constexpr size_t kSectionAlignment = 64;

enum Section : uint32_t {
  kPhotos,       ///< PhotoEntry, for each photo
  kPaths,        ///< bytes
  kWordCounts,   ///< uint32_t, for each photo: how many different words it has
  kAppearances,  ///< Appearance, for each photo
  kLayouts,      ///< bytes
  kListStarts,   ///< uint32_t, for each word and one more
  kListPhotos,   ///< uint16_t, for each posting
  kListCounts,   ///< uint16_t, for each posting
  kListSigns,    ///< Signature, for each posting
  kSectionCount,
};

constexpr std::array<std::string_view, kSectionCount> kTags = {"PHOTOS  ", "PATHS   ", "NWORDS  ",
                                                               "LOOKS   ", "LAYOUTS ", "STARTS  ",
                                                               "IDS     ", "COUNTS  ", "SIGNS   "};

struct SectionEntry {
  std::array<char, 8> tag;
  uint64_t offset;  ///< within the body
  uint64_t size;
};

struct Header {
  uint64_t id;
  uint64_t vocabulary;
  uint32_t photos;
  uint32_t words;
  uint64_t body_size;  ///< the blocks' checksums follow the body
  std::array<SectionEntry, kSectionCount> sections;
};

struct PhotoEntry {
  Identity identity;
  uint64_t layout_offset;
  uint64_t path_offset;
  uint32_t layout_size;
  uint32_t path_size;
};

static_assert(std::has_unique_object_representations_v<Header> &&
              std::has_unique_object_representations_v<PhotoEntry> &&
              std::has_unique_object_representations_v<Appearance>);

/// Seeded so that a block cannot pass for one of another place or file.
inline uint64_t block_seed(uint64_t segment, size_t block) { return segment + block; }

}  // namespace bow::segment_format

namespace bow {

inline std::string segment_name(uint64_t id) { return fmt::format("segment-{:016x}.bow", id); }

}  // namespace bow
