#include "bow/invindex/sync/compare.h"

#include <algorithm>

#include "bow/extract/formats/photo_file.h"

namespace bow {

Changes find_changes(const Snapshot& generation, const Scan& disk, const PathSet& wanted) {
  const auto indexed = photos_by_path(generation);
  Changes changes;
  auto next_file = disk.files.begin();
  auto next_photo = indexed.begin();
  auto next_wanted = wanted.begin();
  // The three lists are walked together, one path at a time.
  while (true) {
    const std::array<const std::string*, 3> heads = {
        next_file != disk.files.end() ? &next_file->path : nullptr,
        next_photo != indexed.end() ? &next_photo->first : nullptr,
        next_wanted != wanted.end() ? &*next_wanted : nullptr};
    const std::string* path = *std::min_element(heads.begin(), heads.end(), [](const auto* a, const auto* b) {
      return a != nullptr && (b == nullptr || *a < *b);
    });
    if (path == nullptr) break;
    const auto is_here = [&](size_t list) { return heads[list] != nullptr && *heads[list] == *path; };
    uint64_t stamp = is_here(0) ? (next_file++)->stamp : 0;
    const auto photo = is_here(1) ? std::optional((next_photo++)->second) : std::nullopt;
    const bool is_wanted = is_here(2);
    if (is_wanted) ++next_wanted;

    if (stamp == 0 && disk.shows_deleted(*path)) {
      if (photo) changes.gone.push_back(*photo);
      continue;
    }
    if (stamp == 0 && (is_wanted || disk.everything)) stamp = stamp_of(*path);
    if (photo && (stamp == 0 || stamp == generation.identity(*photo).stamp)) {
      ++changes.unchanged;
      if (stamp == 0 && disk.everything && !covers(disk.read, *path)) changes.missing.push_back(*path);
    } else if (stamp == 0) {
      changes.out_of_reach.push_back(*path);
    } else if (photo || is_wanted || disk.named.contains(*path) || may_be_photo(*path)) {
      changes.to_read.push_back({{*path, stamp}, photo});
    } else {
      ++changes.other_files;
    }
  }
  std::sort(changes.gone.begin(), changes.gone.end());
  return changes;
}

}  // namespace bow
