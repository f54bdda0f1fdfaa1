#include "bow/invindex/sync/compare.h"

#include <algorithm>

#include "bow/extract/media/file_kind.h"

namespace bow {
namespace {

void compare_missing(const IndexedFile& indexed, const Scan& disk, Changes& changes) {
  if (disk.would_have_found(indexed)) {
    changes.gone.push_back(indexed);
  } else {
    ++changes.unchanged;
    if (covers(disk.emptied, indexed.path) && disk.drives.can_reach(indexed) && stamp_of(indexed.path) == 0)
      changes.astray.push_back(indexed);
  }
}

/// `same_path` are the indexed files that have the path of `found`: at most one for each drive.
void compare_found(const FoundFile& found, std::span<const IndexedFile> same_path, const Scan& disk,
                   Changes& changes) {
  const auto can_reach = [&](const IndexedFile& file) { return disk.drives.can_reach(file); };
  auto own = std::ranges::find(same_path, found.stamp, &IndexedFile::stamp);
  const bool is_unchanged = own != same_path.end();
  if (!is_unchanged) own = std::ranges::find_if(same_path, can_reach);
  std::vector<IndexedFile> namesakes;
  for (auto other = same_path.begin(); other != same_path.end(); ++other) {
    if (other == own) continue;
    if (can_reach(*other) || (is_unchanged && other->content == own->content)) {
      changes.superseded.push_back(other->id);
    } else {
      namesakes.push_back(*other);
      ++changes.unchanged;
    }
  }
  if (is_unchanged) {
    ++changes.unchanged;
    if (own->root != disk.drives.root_at(found.path).id || own->bytes != found.bytes)
      changes.new_rows.emplace_back(own->id, disk.drives.row_of(found));
  } else if (own != same_path.end() || disk.named.contains(found.path) || !disk.has_read(found.path) ||
             may_be_wanted(found.path, Kinds(disk.places.kinds))) {
    changes.to_read.push_back({found, disk.drives.row_of(found),
                               own != same_path.end() ? std::optional(*own) : std::nullopt,
                               std::move(namesakes), disk.named.contains(found.path)});
  } else {
    ++changes.other_files;
  }
}

}  // namespace

Changes find_changes(std::span<const IndexedFile> indexed, const Scan& disk) {
  Changes changes;
  auto next = indexed.begin();
  for (const FoundFile& found : disk.files) {
    for (; next != indexed.end() && next->path < found.path; ++next) compare_missing(*next, disk, changes);
    const auto first = next;
    while (next != indexed.end() && next->path == found.path) ++next;
    compare_found(found, {first, next}, disk, changes);
  }
  for (; next != indexed.end(); ++next) compare_missing(*next, disk, changes);
  return changes;
}

}  // namespace bow
