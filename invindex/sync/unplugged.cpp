#include "bow/invindex/sync/unplugged.h"

#include "bow/base/support/wording.h"

namespace bow {

void report_unreachable(std::span<const IndexedFile> indexed, const Scan& disk, const Monitor& monitor) {
  std::map<std::string, size_t> unread;
  std::map<RootId, size_t> displaced;
  std::vector<std::string> missing;
  for (const IndexedFile& file : indexed) {
    if (disk.has_read(file.path)) {
      if (!disk.drives.can_reach(file)) ++displaced[file.root];
    } else if (const size_t cover = nearest_cover(disk.unread, file.path); cover > 0) {
      ++unread[file.path.substr(0, cover)];
    } else if (disk.all_indexed && !covers(disk.places.folders, file.path) &&
               disk.find(file.path) == nullptr) {
      missing.push_back(file.path);
    }
  }
  for (const auto& [path, reason] : disk.unreachable) {
    if (!unread.contains(path)) {
      monitor.skipped(path, reason);
      continue;
    }
    monitor.advise(
        worded("cannot read {} ({}), as if a drive were unplugged: kept {} in the index; if it is gone for "
               "good, take it out with --remove",
               path, reason, counted(unread[path], "photo")));
  }
  for (const auto& [root, count] : displaced) {
    monitor.advise(
        worded("{} holds another drive or folder now, as if the old one were unplugged: kept {} of that in "
               "the index; if it is gone for good, give the path to --drop-unplugged",
               std::ranges::find(disk.places.roots, root, &Root::id)->path, counted(count, "photo")));
  }
  if (!missing.empty()) {
    monitor.advise(
        worded("cannot find {} added by name, such as {}: kept in the index; take out with --remove what is "
               "gone for good",
               counted(missing.size(), "photo"), missing[0]));
  }
}

std::vector<IndexedFile> lacking_files(std::span<const IndexedFile> old, std::span<const IndexedFile> fresh,
                                       const Scan& disk, const std::map<std::string, uint64_t>& refused) {
  std::vector<IndexedFile> lacking;
  for (const IndexedFile& file : old) {
    const bool in_reach = disk.drives.can_reach(file);
    const auto stands_for_it = [&](const IndexedFile& other) {
      return other.root == file.root || other.content == file.content ||
             (in_reach && disk.drives.can_reach(other));
    };
    if (std::ranges::any_of(files_at(fresh, file.path), stands_for_it)) continue;
    const auto refusal = refused.find(file.path);
    const bool is_no_photo_now = in_reach && refusal != refused.end() && refusal->second != file.content;
    if (!is_no_photo_now && !(disk.would_have_found(file) && disk.find(file.path) == nullptr))
      lacking.push_back(file);
  }
  return lacking;
}

PathSet still_lost(std::span<const IndexedFile> indexed, const Scan& disk,
                   const std::map<std::string, uint64_t>& refused) {
  PathSet unplugged;
  for (const Root& root : disk.places.roots) {
    if (!disk.drives.is_plugged_in(root.id)) unplugged.insert(root.path);
  }
  PathSet lost = disk.places.lost;
  std::erase_if(lost, [&](const std::string& path) {
    if (disk.find(path) == nullptr) return disk.has_read(path) && !covers(unplugged, path);
    return refused.contains(path) || std::ranges::binary_search(indexed, path, {}, &IndexedFile::path);
  });
  return lost;
}

Places without_unused_roots(Places places, std::span<const Snapshot> generations) {
  std::set<RootId> used;
  for (const Snapshot& generation : generations) {
    for (const LiveSegment& part : generation.parts()) {
      for (size_t file = 0; file < part.segment->files(); ++file) {
        if (!part.is_removed_file(file)) used.insert(part.table->row(file).root);
      }
    }
  }
  for (const Exclusion& exclusion : places.exclusions) used.insert(exclusion.root);
  PathSet paths;
  for (const Root& root : places.roots) {
    if (used.contains(root.id) || holds_any(root.path, places.lost)) paths.insert(root.path);
  }
  // A remembered folder keeps one root even when it is empty, so that it can be followed when it moves.
  std::erase_if(places.roots, [&](const Root& root) {
    if (used.contains(root.id) || holds_any(root.path, places.lost)) return false;
    return !places.folders.contains(root.path) || !paths.insert(root.path).second;
  });
  return places;
}

}  // namespace bow
