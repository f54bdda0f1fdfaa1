#pragma once

// What the index knows of one file, on its way into a segment or out of one.

#include <string>

#include "bow/extract/media/key_frames.h"
#include "bow/vocab/bag.h"

namespace bow {

/// The number of a Root in the manifest.
using RootId = uint32_t;

/// The root "/", which is always there and is not listed in the manifest.
constexpr RootId kSystemRoot = 0;

/// Where a file lies, and how it was when it was read. All of it can change while the bytes stay the same.
struct FileRow {
  RootId root = kSystemRoot;
  std::string path;    ///< relative to the root
  uint64_t stamp = 0;  ///< as in FileStatus
  uint64_t bytes = 0;  ///< zero if format 1 did not record it

  bool operator==(const FileRow&) const = default;
};

/// Which part of its file an item shows. All zeros stand for a whole photo.
struct ItemLocation {
  Position position() const {
    return {page, kind == Kind::kVideo ? std::optional(seconds_of(time_ms)) : std::nullopt};
  }
  Point in_picture(Point point) const {
    return {point.x + static_cast<float>(tile.x), point.y + static_cast<float>(tile.y)};
  }
  bool is_tile() const { return tile != Rect(); }

  Kind kind = Kind::kPhoto;  ///< of its file
  uint32_t page = 0;         ///< from 1
  uint32_t time_ms = 0;      ///< of a frame
  Rect tile = {};            ///< in pixels of the photo or page, whose own item comes just before its tiles

  bool operator==(const ItemLocation&) const = default;
};

/// One thing that is searched: a photo, a page, a frame or a tile.
struct ItemRecord {
  Size size;  ///< in pixels of the picture as a viewer shows it
  ItemLocation location;
  Bag bag;
  LocalFeatures features;
  Appearance appearance;
  Embedding embedding = {};
};

struct FileRecord {
  FileRow row;
  uint64_t content = 0;  ///< the checksum of its bytes
  std::vector<ItemRecord> items;
  std::vector<FrameSpan> timeline = {};  ///< of a video
  std::string defect = {};               ///< why a part of the file is missing, if one is; not stored
};

// Reading stops at either of these. That bounds its memory, and leaves a segment room for a batch of other
// files.
constexpr size_t kMostItemsOfAFile = 60'000;
constexpr size_t kMostFeaturesOfAFile = 64'000'000;

/// The version of analyse_file. It rises whenever reading a file again would give better items.
constexpr uint32_t kAnalysisVersion = 2;

/// Everything but the row, for a file with the checksum `content`. Throws PhotoError.
FileRecord analyse_file(const MediaFile& file, uint64_t content, const Vocabulary& vocabulary,
                        const Embedder* embedder, const FileProgress& progress);
FileRecord analyse_file(std::string_view bytes, const Vocabulary& vocabulary);

}  // namespace bow
