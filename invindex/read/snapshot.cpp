#include "bow/invindex/read/snapshot.h"

#include <algorithm>

namespace bow {
namespace {

std::map<RootId, std::string> paths_by_id(std::span<const Root> roots) {
  std::map<RootId, std::string> paths = {{kSystemRoot, "/"}};
  for (const Root& root : roots) paths.emplace(root.id, root.path);
  return paths;
}

}  // namespace

Snapshot::Snapshot(std::shared_ptr<const Vocabulary> vocabulary, std::vector<LiveSegment> parts,
                   std::span<const Root> roots, uint32_t analysis)
    : vocabulary_(std::move(vocabulary)),
      parts_(std::move(parts)),
      root_paths_(paths_by_id(roots)),
      analysis_(analysis) {
  number_parts();
}

void Snapshot::number_parts() {
  id_count_ = size_ = file_count_ = 0;
  file_id_count_ = 0;
  for (LiveSegment& part : parts_) {
    part.first = static_cast<ItemId>(id_count_);
    part.first_file = file_id_count_;
    id_count_ += part.segment->size();
    file_id_count_ += static_cast<FileId>(part.segment->files());
    size_ += part.live_items;
    file_count_ += part.live_files();
  }
}

std::vector<ItemId> Snapshot::items() const {
  std::vector<ItemId> live;
  live.reserve(size_);
  for_each_item([&](ItemId item) { live.push_back(item); });
  return live;
}

const LiveSegment& Snapshot::segment_of(ItemId item) const {
  return *(std::ranges::upper_bound(parts_, item, {}, &LiveSegment::first) - 1);
}

size_t Snapshot::part_of_file(FileId file) const {
  return static_cast<size_t>(std::ranges::upper_bound(parts_, file, {}, &LiveSegment::first_file) -
                             parts_.begin()) -
         1;
}

bool Snapshot::is_live(ItemId item) const {
  return item < id_count_ &&
         !segment_of(item).is_removed(static_cast<LocalId>(item - segment_of(item).first));
}

std::string Snapshot::path_of(const LiveSegment& part, const FileRow& row) const {
  const auto root = root_paths_.find(row.root);
  if (root == root_paths_.end()) part.segment->damaged("a file names a root that is not there");
  return joined(root->second, row.path);
}

std::string Snapshot::path(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return path_of(part, part.table->row(part.segment->file_of(item - part.first)));
}

uint64_t Snapshot::content(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return part.segment->content(part.segment->file_of(item - part.first)).checksum;
}

std::vector<ItemId> Snapshot::items_with_content(uint64_t checksum) const {
  std::vector<ItemId> items;
  if (checksum == 0) return items;
  for (const LiveSegment& part : parts_) {
    for (size_t file = 0; file < part.segment->files(); ++file) {
      const Content content = part.segment->content(file);
      if (content.checksum != checksum) continue;
      for (size_t i = 0; i < content.items; ++i)
        items.push_back(static_cast<ItemId>(part.first + content.first_item + i));
    }
  }
  return items;
}

Size Snapshot::item_size(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return part.segment->item_size(item - part.first);
}

ItemLocation Snapshot::location(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return part.segment->location(item - part.first);
}

bool Snapshot::holds_only_photos() const {
  return std::ranges::all_of(parts_,
                             [](const LiveSegment& part) { return part.segment->holds_only_photos(); });
}

std::pair<ItemId, ItemId> Snapshot::items_of_file(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  if (part.segment->holds_only_photos()) return {item, item + 1};
  const Content content = part.segment->content(part.segment->file_of(item - part.first));
  return {part.first + content.first_item, part.first + content.first_item + content.items};
}

ItemId Snapshot::picture_of(ItemId item) const {
  const ItemId first = items_of_file(item).first;
  if (location(item).kind == Kind::kVideo) return first;
  while (item > first && location(item).is_tile()) --item;
  return item;
}

std::vector<ItemId> Snapshot::items_of_picture(ItemId picture) const {
  std::vector<ItemId> items = {picture};
  const ItemId end = items_of_file(picture).second;
  for (ItemId item = picture + 1; item < end && location(item).is_tile(); ++item) items.push_back(item);
  return items;
}

std::vector<FrameSpan> Snapshot::timeline(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return part.segment->timeline(part.segment->file_of(item - part.first));
}

double Snapshot::duration(ItemId item) const {
  const std::vector<FrameSpan> spans = timeline(item);
  return spans.empty() ? 0 : seconds_of(spans.back().end);
}

const Appearance& Snapshot::appearance(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return part.segment->appearance(item - part.first);
}

Embedding Snapshot::embedding(ItemId item, uint64_t model) const {
  const LiveSegment& part = segment_of(item);
  const std::span<const int8_t> values = part.segment->embedding(item - part.first, model);
  return {model, {values.begin(), values.end()}};
}

LocalFeatures Snapshot::features(ItemId item, std::span<const uint8_t> wanted) const {
  const LiveSegment& part = segment_of(item);
  return part.segment->features(item - part.first, wanted);
}

size_t Snapshot::feature_count(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return part.segment->feature_count(item - part.first);
}

Bag Snapshot::bag(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return part.segment->bag(item - part.first, vocabulary_->size());
}

IndexedFile Snapshot::indexed_file(const LiveSegment& part, size_t file) const {
  const FileRow row = part.table->row(file);
  return {path_of(part, row), static_cast<FileId>(part.first_file + file), row.root, row.stamp,
          row.bytes,          part.segment->content(file).checksum};
}

std::vector<IndexedFile> Snapshot::files() const {
  std::vector<IndexedFile> all;
  all.reserve(file_count_);
  for (const LiveSegment& part : parts_) {
    for (size_t file = 0; file < part.segment->files(); ++file) {
      if (!part.is_removed_file(file)) all.push_back(indexed_file(part, file));
    }
  }
  // Segments are written in order of path, and a merge sort makes use of that.
  if (!std::ranges::is_sorted(all, {}, &IndexedFile::path))
    std::ranges::stable_sort(all, {}, &IndexedFile::path);
  return all;
}

IndexedFile Snapshot::file_of(ItemId item) const {
  const LiveSegment& part = segment_of(item);
  return indexed_file(part, part.segment->file_of(item - part.first));
}

FileRecord Snapshot::record(FileId file) const {
  const LiveSegment& part = parts_[part_of_file(file)];
  const Content content = part.segment->content(file - part.first_file);
  FileRecord record{{}, content.checksum, {}, part.segment->timeline(file - part.first_file)};
  for (size_t local = content.first_item; local < content.first_item + content.items; ++local) {
    const auto item = static_cast<ItemId>(part.first + local);
    record.items.push_back({item_size(item), part.segment->location(local), bag(item), features(item),
                            appearance(item), embedding(item, part.segment->embedding_model())});
  }
  return record;
}

Snapshot Snapshot::with_parts(std::vector<LiveSegment> parts) const {
  Snapshot changed(vocabulary_, std::move(parts), {}, analysis_);
  changed.root_paths_ = root_paths_;
  return changed;
}

Snapshot Snapshot::with_roots(std::span<const Root> roots) const {
  return {vocabulary_, parts_, roots, analysis_};
}

Snapshot Snapshot::with_rows(const RowChanges& rows) const {
  std::map<size_t, std::vector<FileRow>> tables;
  for (const auto& [file, row] : rows) {
    const size_t part = part_of_file(file);
    if (!tables.contains(part)) tables[part] = parts_[part].rows();
    tables[part].at(file - parts_[part].first_file) = row;
  }
  Snapshot changed = *this;
  for (auto& [part, table] : tables) changed.parts_[part].table = file_table_of(std::move(table));
  require_intact();  // the old tables can no longer tell afterwards
  return changed;
}

Snapshot Snapshot::without(std::span<const FileId> files) const {
  std::map<size_t, std::set<LocalId>> removed;
  for (const FileId file : files) {
    const size_t part = part_of_file(file);
    removed[part].insert(static_cast<LocalId>(file - parts_[part].first_file));
  }
  std::vector<LiveSegment> parts = parts_;
  for (auto& [number, locals] : removed) {
    LiveSegment& part = parts[number];
    locals.insert(part.ref.removed.begin(), part.ref.removed.end());
    part.ref.removed.assign(locals.begin(), locals.end());
    part = LiveSegment(part.segment, part.table, part.ref);
  }
  return with_parts(std::move(parts));
}

bool Snapshot::is_intact() const { return std::ranges::all_of(parts_, &LiveSegment::is_intact); }

void Snapshot::require_intact() const {
  for (const LiveSegment& part : parts_) {
    part.segment->storage()->map().require_intact();
    if (part.table_file() != nullptr) part.table_file()->map().require_intact();
  }
}

std::vector<std::pair<std::string, ItemId>> items_by_path(const Snapshot& snapshot) {
  std::vector<std::pair<std::string, ItemId>> items;
  items.reserve(snapshot.file_count());
  snapshot.for_each_item([&](ItemId item) {
    if (snapshot.items_of_file(item).first == item) items.emplace_back(snapshot.path(item), item);
  });
  if (!std::ranges::is_sorted(items)) std::ranges::stable_sort(items);
  snapshot.require_intact();
  return items;
}

std::vector<ItemId> items_under(std::span<const std::pair<std::string, ItemId>> sorted,
                                const std::string& path) {
  std::vector<ItemId> found;
  for (auto at = std::ranges::lower_bound(sorted, std::pair(path, ItemId{0}));
       !path.empty() && at != sorted.end() && at->first.starts_with(path); ++at) {
    if (is_under(at->first, path)) found.push_back(at->second);
  }
  return found;
}

std::vector<IndexedFile> files_under(std::span<const IndexedFile> sorted, const std::string& path) {
  std::vector<IndexedFile> found;
  for (auto at = std::ranges::lower_bound(sorted, path, {}, &IndexedFile::path);
       at != sorted.end() && at->path.starts_with(path); ++at) {
    if (is_under(at->path, path)) found.push_back(*at);
  }
  return found;
}

}  // namespace bow
