#include "bow/invindex/sync/moves.h"

#include <optional>
#include <utility>

#include "bow/invindex/sync/fingerprint.h"

namespace bow {
namespace {

/// The entry of `folder` that `path` lies in or is.
std::string entry_of(const std::string& folder, const std::string& path) {
  const std::string rest = rest_under(path, folder);
  return joined(folder, rest.substr(0, rest.find('/')));
}

class MoveFollower {
 public:
  MoveFollower(const std::string& home, const Models& models, const Places& before)
      : home_(home), models_(models), is_copy_(stamp_of(home) != 0), before_(before), places_(before) {}

  /// Moves each root that went along whole. Outer roots come first, so that inner ones can follow them.
  void follow_roots(std::span<const IndexedFile> files) {
    std::ranges::stable_sort(places_.roots, {}, &Root::path);
    for (Root& root : places_.roots) {
      const std::string to = beside(root.path);
      const bool is_unplugged_part =
          covers(moved_paths_, fs::path(root.path).parent_path().native()) && stamp_of(root.path) == 0;
      if (to == root.path || !(is_unplugged_part || to == models_.uploads() || went_whole(root, files)))
        continue;
      if (!is_unplugged_part) root.identity = identity_of(to);
      moved_roots_.insert(root.id);
      moved_paths_.insert(std::exchange(root.path, to));
    }
    places_.folders.clear();
    for (const std::string& folder : before_.folders) {
      const bool has_a_root = std::ranges::count(places_.roots, folder, &Root::path) > 0;
      if (has_a_root || !covers(moved_paths_, folder)) places_.folders.insert(folder);
      if (moved_paths_.contains(folder) || (!has_a_root && covers(moved_paths_, folder)))
        places_.folders.insert(beside(folder));
    }
  }

  /// The new rows of the files that went along without the rest of their root.
  RowChanges follow_files(std::span<const IndexedFile> files) {
    RowChanges rows;
    for (const IndexedFile& file : files) {
      if (moved_roots_.contains(file.root)) continue;
      if (const std::optional<std::string> to = new_path_of(file))
        rows.emplace_back(file.id, row_at(file, *to));
    }
    return rows;
  }

  Places finish() {
    places_.lost.clear();
    for (const std::string& path : before_.lost)
      places_.lost.insert(covers(moved_paths_, path) ? beside(path) : path);
    for (size_t i = 0; i < before_.exclusions.size(); ++i) {
      const Exclusion& exclusion = before_.exclusions[i];
      const std::string to = beside(exclusion.path);
      if (covers(moved_paths_, exclusion.path)) {
        places_.exclusions[i].path = to;
      } else if (to != exclusion.path && has_gone_to(exclusion.fingerprint, exclusion.path, to)) {
        places_.exclusions.push_back({to, kSystemRoot, exclusion.fingerprint});
      }
    }
    return std::move(places_);
  }

 private:
  /// A folder of indexed files, with the path that it has if it moved with the models folder.
  struct Album {
    std::string to;
    std::optional<bool> went;  ///< once it is known
  };

  std::string beside(const std::string& path) const { return beside_models(path, home_, models_); }

  /// Whether `path` lies in the very entry of `folder` that held the models folder. That entry may have been
  /// taken out of the folder, so it says nothing about the rest.
  bool is_in_models_branch(const std::string& path, const std::string& folder) const {
    return is_under(home_, folder) && is_under(path, entry_of(folder, home_));
  }

  bool went_whole(const Root& root, std::span<const IndexedFile> all) const {
    const std::string to = beside(root.path);
    if (stamp_of(to) == 0) return false;
    std::vector<IndexedFile> files = files_under(all, root.path);
    std::erase_if(files, [&](const IndexedFile& file) {
      return file.root != root.id || is_in_models_branch(file.path, root.path);
    });
    if (!has_gone_to({root.identity, witnesses_among(files, root.path)}, root.path, to)) return false;
    const auto stayed = [](const IndexedFile& file) {
      return stamp_of(file.path) != 0 && is_at(file, file.path);
    };
    return is_copy_ || root.identity.is_same(identity_of(to)) || stamp_of(root.path) == 0 ||
           std::ranges::none_of(files, stayed);
  }

  std::optional<std::string> new_path_of(const IndexedFile& file) {
    const size_t slash = file.path.rfind('/');
    const auto [entry, is_new] = albums_.try_emplace(file.path.substr(0, std::max<size_t>(slash, 1)));
    Album& album = entry->second;
    if (is_new) {
      album.to = beside(entry->first);
      if (album.to == entry->first || stamp_of(album.to) == 0) album.went = false;
    }
    if (album.went == false) return std::nullopt;
    // A copy of the models that took only a part of a remembered folder goes on reading the original.
    const std::string folder = remembered_folder_of(file.path);
    const bool may_have_gone =
        is_copy_ ? folder.empty() || is_in_models_branch(file.path, folder) : stamp_of(file.path) == 0;
    std::string to = joined(album.to, std::string_view(file.path).substr(slash + 1));
    const FileStatus there = may_have_gone ? status_of(to) : FileStatus();
    if (there.stamp == 0 || (file.bytes != 0 && file.bytes != there.bytes)) return std::nullopt;
    if (!album.went) album.went = is_at(file, to);  // one file's bytes vouch for its neighbours
    return *album.went ? std::optional(std::move(to)) : std::nullopt;
  }

  std::string remembered_folder_of(const std::string& path) const {
    return path.substr(0, nearest_cover(before_.folders, path));
  }

  /// An album that left its remembered folder is remembered in its new place. What lies around it there is
  /// not.
  FileRow row_at(const IndexedFile& file, const std::string& to) {
    const auto row_in = [&](RootId root, const std::string& root_path) {
      return FileRow{root, rest_under(to, root_path), file.stamp, file.bytes};
    };
    const auto old_root = std::ranges::find(before_.roots, file.root, &Root::id);
    if (old_root != before_.roots.end() && is_under(to, old_root->path))
      return row_in(file.root, old_root->path);
    const std::string folder = remembered_folder_of(file.path);
    if (folder.empty() || entry_of(folder, file.path) == file.path) return row_in(kSystemRoot, "/");
    // The models folder may have lain deeper, in which case only the folder around it is known to have gone.
    const std::string album = is_in_models_branch(file.path, folder) ? models_.root().parent_path().string()
                                                                     : beside(entry_of(folder, file.path));
    if (!is_under(to, album)) return row_in(kSystemRoot, "/");
    const auto [root, is_new] = album_roots_.try_emplace(album, places_.unused_root_id());
    if (is_new) {
      places_.roots.push_back({root->second, album, identity_of(album)});
      places_.folders.insert(album);
    }
    return row_in(root->second, album);
  }

  const std::string& home_;
  const Models& models_;
  const bool is_copy_;  ///< the models folder is still at `home_` too
  const Places before_;
  Places places_;
  std::set<RootId> moved_roots_;
  PathSet moved_paths_;  ///< where those roots were
  std::map<std::string, Album> albums_;
  std::map<std::string, RootId> album_roots_;
};

}  // namespace

std::string beside_models(const std::string& path, const std::string& home, const Models& models) {
  return absolute_path(models.root() / fs::path(path).lexically_relative(home));
}

void follow_move(const std::string& home, const Models& models, Places& places,
                 std::span<Snapshot> generations) {
  if (home == models.root()) return;
  MoveFollower follower(home, models, places);
  std::vector<std::vector<IndexedFile>> files;
  for (const Snapshot& generation : generations) files.push_back(generation.files());
  follower.follow_roots(files.empty() ? std::span<const IndexedFile>() : files[0]);
  for (size_t i = 0; i < generations.size(); ++i)
    generations[i] = generations[i].with_rows(follower.follow_files(files[i]));
  places = follower.finish();
  for (Snapshot& generation : generations) generation = generation.with_roots(places.roots);
}

}  // namespace bow
