#pragma once

// Reads what the first release wrote, in place and without changing it. The next commit writes a new manifest
// and file tables; the segments stay as they are until they are merged.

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

/// Its folders and mount points become roots of unknown identity.
Manifest parse_manifest(std::string_view payload);

/// The absolute paths of a segment, after the moves of `ref`, as rows under the nearest of `roots`.
std::shared_ptr<const FileTable> file_table(std::shared_ptr<const SectionFile> segment, const SegmentRef& ref,
                                            std::span<const Root> roots);

}  // namespace bow::format_1
