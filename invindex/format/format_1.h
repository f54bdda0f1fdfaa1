#pragma once

// Reads what the first release wrote, in place and without changing it. The next build writes a new manifest,
// and then rewrites the segments one by one.

#include "bow/invindex/format/file_table.h"
#include "bow/invindex/format/manifest.h"

namespace bow::format_1 {

/// A segment has one for each photo, which is both a file and its only item.
struct PhotoEntry {
  uint64_t stamp;
  uint64_t content;
  Size size;
  uint64_t layout_offset;
  uint64_t path_offset;
  uint32_t layout_size;
  uint32_t path_size;
};

/// The features of one photo, as a segment has them. Its calls throw DamageError.
struct Layout {
  explicit Layout(std::string_view bytes);

  /// As Segment::features. `words` is the number of posting lists.
  LocalFeatures features(size_t words, std::span<const uint8_t> wanted) const;

  size_t count;
  std::string_view signatures;
  std::string_view keypoints;
  std::string_view word_list;
};

/// Its folders and mount points become roots of unknown identity.
Manifest parse_manifest(std::string_view payload);

/// The absolute paths of a segment, after the moves of `ref`, as rows under the nearest of `roots`.
std::shared_ptr<const FileTable> file_table(std::shared_ptr<const SectionFile> segment, const SegmentRef& ref,
                                            std::span<const Root> roots);

}  // namespace bow::format_1
