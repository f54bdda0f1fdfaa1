#include "bow/invindex/sync/folder_scan.h"

#include <algorithm>

#include "bow/extract/media/file_kind.h"
#include "bow/invindex/sync/exclusions.h"
#include "bow/invindex/sync/fingerprint.h"
#include "bow/invindex/sync/removal.h"
#include "bow/invindex/sync/training_folders.h"

namespace bow {
namespace {

/// Whether reading `folders` gets to `path`.
bool reaches(const PathSet& folders, const PathSet& skip, fs::path path) {
  while (path.has_relative_path() && !is_hidden_folder(path.filename().native())) {
    path = path.parent_path();
    if (skip.contains(path.native())) return false;
    if (folders.contains(path.native())) return true;
  }
  return false;
}

bool holds_a_photo(const std::vector<FoundFile>& files, const std::string& folder) {
  const std::string prefix = folder == "/" ? folder : folder + '/';
  auto at = std::partition_point(files.begin(), files.end(),
                                 [&](const FoundFile& file) { return file.path < prefix; });
  // Even a bare mount point may hold the like of .DS_Store, or a note that says NOT_MOUNTED.
  for (; at != files.end() && at->path.starts_with(prefix); ++at) {
    if (may_hold_pictures(at->path)) return true;
  }
  return false;
}

void keep_outermost(PathSet& folders, const PathSet& skip) {
  const PathSet all = folders;
  std::erase_if(folders, [&](const std::string& folder) { return reaches(all, skip, folder); });
}

class Scanner {
 public:
  Scanner(const Models& models, const Places& places, std::span<const IndexedFile> indexed,
          const ScanRequest& request, const Monitor& monitor)
      : models_(models), before_(places), indexed_(indexed), request_(request), monitor_(monitor) {
    scan_.places = places;
  }

  Scan run() {
    lift_exclusions_of_names();
    skip_ = with_models(likely_excluded(scan_.places.exclusions));
    choose_folders();
    FolderListing listing = list();
    ReviewedExclusions reviewed =
        review_exclusions(models_, {scan_.places, scan_.read, listing, scan_.drives, indexed_});
    // Only the listing could tell that a removed folder has a new name, or that another drive is in its
    // place.
    const auto within_read = [&](PathSet paths) {
      std::erase_if(paths, [&](const std::string& path) {
        return !covers(scan_.read, path) || path == models_.root();
      });
      return paths;
    };
    if (within_read(reviewed.paths) != within_read(skip_)) {
      skip_ = with_models(reviewed.paths);
      for (const auto& [from, to] : reviewed.moves) follow_readmitted(from, to);
      listing = list();
    }
    scan_.places.exclusions = std::move(reviewed.exclusions);
    lift_exclusions(scan_.named);
    scan_.places.roots = scan_.drives.roots();
    forget_renamed_folders(listing);
    scan_.moved_exclusions = std::move(reviewed.moves);
    note_empty_drives(listing);
    merge_files(std::move(listing.files));
    return std::move(scan_);
  }

 private:
  PathSet with_models(PathSet paths) const {
    paths.insert(models_.root().string());
    return paths;
  }

  bool is_remembered(const std::string& path) const {
    return scan_.places.folders.contains(path) || reaches(scan_.places.folders, skip_, path);
  }

  void lift_exclusions_of_names() {
    PathSet paths;
    for (const std::string& name : request_.names) {
      require_exists(name);
      if (before_.exclusions.empty()) continue;
      paths.merge(spellings_of(name, models_, before_));
      paths.insert(real_path(name));
    }
    lift_exclusions(paths);
  }

  void lift_exclusions(const PathSet& paths) {
    std::erase_if(scan_.places.exclusions, [&](const Exclusion& exclusion) {
      return paths.contains(exclusion.path) && !is_for_other_drive(exclusion, before_);
    });
  }

  /// Files and folders that were added again inside a removed folder move with that folder.
  void follow_readmitted(const std::string& from, const std::string& to) {
    for (const std::string& folder : before_.folders) {
      const std::string moved = moved_path(folder, from, to);
      if (moved == folder || moved == to || stamp_of(moved) == 0) continue;
      scan_.read.insert(moved);
      scan_.places.folders.insert(moved);
    }
    for (const IndexedFile& file : files_under(indexed_, from)) {
      const std::string moved = moved_path(file.path, from, to);
      if (scan_.drives.can_reach(file) && stamp_of(file.path) == 0 && is_at(file, moved))
        carried_.insert(moved);
    }
  }

  /// The path of a drive that is mounted elsewhere for now stays remembered.
  void forget_renamed_folders(const FolderListing& listing) {
    const std::vector<Root>& roots = scan_.places.roots;
    for (size_t i = 0; i < before_.roots.size(); ++i) {
      const std::string& old = before_.roots[i].path;
      if (roots[i].path == old || listing.drives.contains(roots[i].path) || stamp_of(old) != 0 ||
          std::ranges::count(roots, old, &Root::path) > 0)
        continue;
      scan_.places.folders.erase(old);
      scan_.unreachable.erase(old);
    }
  }

  void choose_folders() {
    for (const std::string& name : request_.names) {
      // A photo goes by its own path where it has one, rather than by a link.
      const std::string real = real_path(name);
      const std::string path = is_remembered(real) ? real : index_path(name, models_, before_);
      (fs::is_directory(path) ? scan_.read : scan_.named).insert(path);
    }
    const bool all_folders = request_.all_folders || request_.names.empty();
    scan_.all_indexed = all_folders || request_.all_indexed;
    if (all_folders) scan_.read.insert(before_.folders.begin(), before_.folders.end());
    // An index of photos that were named one by one has no folder, and gains none by being brought up to
    // date.
    const auto is_uploaded = [uploads = models_.uploads().string()](const IndexedFile& file) {
      return is_under(file.path, uploads);
    };
    const bool is_unstarted = request_.starts_beside_uploads
                                  ? std::ranges::all_of(indexed_, is_uploaded)
                                  : indexed_.empty() && !fs::exists(models_.uploads());
    if (request_.names.empty() && before_.folders.empty() && before_.lost.empty() && is_unstarted) {
      for (const std::string& folder : starting_folders(models_)) {
        if (!covers(skip_, folder)) scan_.read.insert(folder);
      }
    }
    keep_outermost(scan_.read, skip_);
    PathSet& folders = scan_.places.folders;
    folders.insert(scan_.read.begin(), scan_.read.end());
    folders.erase(models_.root().string());
    keep_outermost(folders, skip_);
    // Photos that were indexed through a link move to their own folder, once that is read.
    for (const Root& root : before_.roots) {
      if (!covers(scan_.read, root.path) && covers(scan_.read, real_path(root.path)))
        scan_.read.insert(root.path);
    }
    if (all_folders && fs::exists(models_.uploads())) scan_.read.insert(models_.uploads().string());
  }

  /// Lists the folders, looks for the files outside them, and tells the drives apart.
  FolderListing list() {
    // A removed drive may be plugged in at a path that is remembered for another.
    PathSet wanted = scan_.read;
    std::erase_if(wanted,
                  [&](const std::string& path) { return path != models_.root() && skip_.contains(path); });
    FolderListing listing =
        list_folders(wanted, skip_, monitor_, [&](const std::string& path) { return is_remembered(path); });
    scan_.unread.clear();
    std::ranges::set_difference(scan_.read, wanted, std::inserter(scan_.unread, scan_.unread.end()));
    scan_.unreachable.clear();
    for (const auto& [path, reason] : listing.unread) {
      if (!reason.empty() || !scan_.read.contains(path)) scan_.unread.insert(path);
      if (!reason.empty()) scan_.unreachable.emplace(path, reason);
    }
    loose_.clear();
    const auto look_for = [&](const std::string& path) {
      if (const FileStatus status = status_of(path); status.stamp != 0) loose_.push_back({status, path});
    };
    for (const std::string& path : scan_.named) look_for(path);
    for (const std::string& path : carried_) look_for(path);
    for (const PathSet* paths : {&request_.further_files, &before_.lost}) {
      for (const std::string& path : *paths) {
        const bool kept_out =
            paths != &before_.lost && nearest_cover(skip_, path) > nearest_cover(scan_.places.folders, path);
        if (!scan_.has_read(path) && !kept_out) look_for(path);
      }
    }
    for (const IndexedFile& file : scan_.all_indexed ? indexed_ : std::span<const IndexedFile>()) {
      if (!scan_.has_read(file.path)) look_for(file.path);
    }
    scan_.drives = Drives(models_, scan_.places, indexed_, scan_.read, listing, loose_);
    return listing;
  }

  /// A root whose folder is missing or has no photos at all counts as unplugged, whatever its identity says.
  void note_empty_drives(const FolderListing& listing) {
    for (const Root& root : scan_.places.roots) {
      const std::string& path = root.path;
      if (path == models_.uploads() || !scan_.has_read(path) || covers(listing.aliases, path) ||
          holds_a_photo(listing.files, path))
        continue;
      if (files_under(indexed_, path).empty() && !holds_any(path, before_.lost)) continue;
      scan_.unread.insert(path);
      if (stamp_of(path) != 0) scan_.emptied.insert(path);
      scan_.unreachable.emplace(path, stamp_of(path) == 0 ? "it is missing" : "it has no photos");
    }
  }

  /// Whether `found` merely has the path of a photo that was named on another drive.
  bool is_namesake(const FoundFile& found) const {
    const auto same_path = files_at(indexed_, found.path);
    return !same_path.empty() && !scan_.named.contains(found.path) &&
           !request_.further_files.contains(found.path) &&
           std::ranges::none_of(same_path, [&](const IndexedFile& file) {
             return scan_.drives.can_reach(file) || is_at(file, found.path);
           });
  }

  void merge_files(std::vector<FoundFile> listed) {
    std::erase_if(loose_, [&](const FoundFile& file) { return is_namesake(file); });
    std::ranges::sort(loose_, {}, &FoundFile::path);
    std::vector<FoundFile>& files = scan_.files = std::move(listed);
    const auto first_loose = files.insert(files.end(), loose_.begin(), loose_.end());
    std::ranges::inplace_merge(files, first_loose, {}, &FoundFile::path);
    files.erase(std::unique(files.begin(), files.end(),
                            [](const auto& a, const auto& b) { return a.path == b.path; }),
                files.end());
  }

  const Models& models_;
  const Places& before_;
  std::span<const IndexedFile> indexed_;
  const ScanRequest& request_;
  const Monitor& monitor_;
  Scan scan_;
  PathSet skip_;
  PathSet carried_;               ///< the new paths of indexed files that lie in removed folders
  std::vector<FoundFile> loose_;  ///< the files that were found by their paths, and not in a folder
};

}  // namespace

std::span<const IndexedFile> files_at(std::span<const IndexedFile> sorted, const std::string& path) {
  return {std::ranges::lower_bound(sorted, path, {}, &IndexedFile::path),
          std::ranges::upper_bound(sorted, path, {}, &IndexedFile::path)};
}

const FoundFile* Scan::find(const std::string& path) const {
  const auto found = std::ranges::lower_bound(files, path, {}, &FoundFile::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

Scan scan_folders(const Models& models, const Places& places, std::span<const IndexedFile> indexed,
                  const ScanRequest& request, const Monitor& monitor) {
  return Scanner(models, places, indexed, request, monitor).run();
}

}  // namespace bow
