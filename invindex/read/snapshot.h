#pragma once

#include <map>

#include "bow/invindex/read/live_segment.h"

namespace bow {

/// A file of a snapshot.
struct IndexedFile {
  std::string path;  ///< absolute; two drives may each have a file with this path
  FileId id = 0;
  RootId root = kSystemRoot;
  uint64_t stamp = 0;
  uint64_t bytes = 0;
  uint64_t content = 0;
};

using RowChanges = std::vector<std::pair<FileId, FileRow>>;

/// The files and items of one generation at one commit. It is a value: a change gives another snapshot, with
/// the same ids. Its files on disk may be deleted while it is in use.
class Snapshot {
 public:
  Snapshot(std::shared_ptr<const Vocabulary> vocabulary, std::vector<LiveSegment> parts,
           std::span<const Root> roots = {}, uint32_t analysis = kAnalysisVersion);

  const Vocabulary& vocabulary() const { return *vocabulary_; }
  const std::shared_ptr<const Vocabulary>& shared_vocabulary() const { return vocabulary_; }
  uint32_t analysis() const { return analysis_; }
  const std::vector<LiveSegment>& parts() const { return parts_; }

  /// One past the last ItemId.
  size_t id_count() const { return id_count_; }
  /// How many items are not removed.
  size_t size() const { return size_; }
  std::vector<ItemId> items() const;
  template <class Visit>
  void for_each_item(const Visit& visit) const {
    for (const LiveSegment& part : parts_) {
      for (size_t item = 0; item < part.segment->size(); ++item) {
        if (!part.is_removed(static_cast<LocalId>(item))) visit(static_cast<ItemId>(part.first + item));
      }
    }
  }
  bool is_live(ItemId item) const;

  /// The path and the checksum of the item's file.
  std::string path(ItemId item) const;
  uint64_t content(ItemId item) const;
  /// The items of the files with that checksum, removed ones included.
  std::vector<ItemId> items_with_content(uint64_t checksum) const;
  Size item_size(ItemId item) const;
  ItemLocation location(ItemId item) const;
  /// Whether every item is a whole photo, and so a file of its own.
  bool holds_only_photos() const;
  /// The first item of the item's file, and one past its last.
  std::pair<ItemId, ItemId> items_of_file(ItemId item) const;
  /// The photo or page that an item is or is a tile of. For a frame, it is the first frame of its video.
  ItemId picture_of(ItemId item) const;
  /// A photo, a page or a frame, and then its tiles.
  std::vector<ItemId> items_of_picture(ItemId picture) const;
  /// Those of the video that an item is a frame of. The duration is in seconds, and zero for any other item.
  std::vector<FrameSpan> timeline(ItemId item) const;
  double duration(ItemId item) const;
  const Appearance& appearance(ItemId item) const;
  /// It is empty unless the item has one of the model with that id.
  Embedding embedding(ItemId item, uint64_t model) const;
  /// As Segment::features.
  LocalFeatures features(ItemId item, std::span<const uint8_t> wanted = {}) const;
  size_t feature_count(ItemId item) const;
  Bag bag(ItemId item) const;

  /// One past the last FileId.
  FileId file_id_count() const { return file_id_count_; }
  /// How many files are not removed.
  size_t file_count() const { return file_count_; }
  /// The files that are not removed, sorted by path.
  std::vector<IndexedFile> files() const;
  IndexedFile file_of(ItemId item) const;
  /// Everything but the row.
  FileRecord record(FileId file) const;

  Snapshot with_parts(std::vector<LiveSegment> parts) const;
  Snapshot with_roots(std::span<const Root> roots) const;
  Snapshot with_rows(const RowChanges& rows) const;
  Snapshot without(std::span<const FileId> files) const;

  /// Whether all that has been read from it was true. See MappedFile.
  bool is_intact() const;
  void require_intact() const;

 private:
  const LiveSegment& segment_of(ItemId item) const;
  size_t part_of_file(FileId file) const;
  IndexedFile indexed_file(const LiveSegment& part, size_t file) const;
  std::string path_of(const LiveSegment& part, const FileRow& row) const;
  void number_parts();

  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<LiveSegment> parts_;
  std::map<RootId, std::string> root_paths_;
  uint32_t analysis_;
  size_t id_count_ = 0;
  size_t size_ = 0;
  FileId file_id_count_ = 0;
  size_t file_count_ = 0;
};

/// The first item of each live file with its path, sorted by path.
std::vector<std::pair<std::string, ItemId>> items_by_path(const Snapshot& snapshot);

/// Those of them that are `path` or lie in it.
std::vector<ItemId> items_under(std::span<const std::pair<std::string, ItemId>> sorted,
                                const std::string& path);

/// The files of `sorted` that are `path` or lie in it.
std::vector<IndexedFile> files_under(std::span<const IndexedFile> sorted, const std::string& path);

}  // namespace bow
