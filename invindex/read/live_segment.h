#pragma once

#include <algorithm>

#include "bow/invindex/format/file_table.h"
#include "bow/invindex/format/manifest.h"
#include "bow/invindex/format/segment.h"
#include "bow/invindex/models.h"

namespace bow {

/// The number of an item, and of a file, within one snapshot. Removed ones keep theirs until a merge.
using ItemId = uint32_t;
using FileId = uint32_t;

/// A segment as one commit sees it: with its current file table, and without the files that were removed.
struct LiveSegment {
  LiveSegment(std::shared_ptr<const Segment> segment, std::shared_ptr<const FileTable> table, SegmentRef ref);

  size_t live_files() const { return segment->files() - ref.removed.size(); }
  bool is_removed_file(size_t file) const { return std::ranges::binary_search(ref.removed, file); }
  bool is_removed(LocalId item) const { return !removed.empty() && removed[item] != 0; }
  /// The rows of all files, removed ones included.
  std::vector<FileRow> rows() const;
  /// The file of the table, if it has one apart from the segment's.
  const SectionFile* table_file() const {
    return table->storage() == segment->storage().get() ? nullptr : table->storage();
  }
  /// Whether no mapped file has been shortened.
  bool is_intact() const;

  std::shared_ptr<const Segment> segment;
  std::shared_ptr<const FileTable> table;
  SegmentRef ref;
  size_t live_items;
  std::vector<uint8_t> removed;  ///< for every possible LocalId of an item, or empty if none is
  ItemId first = 0;              ///< its first item and file within the snapshot
  FileId first_file = 0;
};

/// A segment that no manifest names yet, with the file table that it holds.
LiveSegment new_live_segment(std::shared_ptr<const Segment> segment);

// These throw DamageError for a file that is missing or is not the one meant.
std::shared_ptr<const Segment> open_segment(const Models& models, uint64_t id);
std::shared_ptr<const FileTable> open_file_table(const Models& models, const Segment& segment,
                                                 const SegmentRef& ref, std::span<const Root> roots);

}  // namespace bow
