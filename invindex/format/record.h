#pragma once

// What the index knows of one file, on its way into a segment or out of one.

#include <string>

#include "bow/extract/appearance.h"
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
  uint32_t page = 0;         ///< from 1
  uint32_t time_ms = 0;      ///< of a frame
  uint32_t duration_ms = 0;  ///< for which the frame stands
  Rect tile;                 ///< in pixels of the photo or page

  bool operator==(const ItemLocation&) const = default;
};

/// One thing that is searched: a photo, a page, a frame or a tile.
struct ItemRecord {
  Size size;  ///< as a viewer shows it
  ItemLocation location;
  Bag bag;
  LocalFeatures features;
  Appearance appearance;
};

struct FileRecord {
  FileRow row;
  uint64_t content = 0;  ///< the checksum of its bytes
  std::vector<ItemRecord> items;
  int pages = 1;  ///< of the file, whether or not they are items; not stored
};

/// The version of analyse_file. It rises whenever reading a file again would give better items.
constexpr uint32_t kAnalysisVersion = 2;

/// Everything but the row, from the bytes of a file. Throws PhotoError.
FileRecord analyse_file(std::string_view bytes, const Vocabulary& vocabulary);

}  // namespace bow
