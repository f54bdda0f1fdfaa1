#include "bow/invindex/sync/exclusions.h"

#include <optional>
#include <unordered_map>

#include "bow/invindex/sync/fingerprint.h"

namespace bow {
namespace {

/// Whether what lies at its path is what was removed. One removed photo there is enough, since indexing it by
/// mistake is worse than keeping its neighbours out.
bool is_recognised(const Exclusion& exclusion) {
  const Fingerprint& fingerprint = exclusion.fingerprint;
  // Without a usable fingerprint, the path alone decides.
  if (fingerprint.witnesses.empty() &&
      (exclusion.root != Exclusion::kNoRoot || fingerprint.identity.volume == 0))
    return true;
  return fingerprint.identity.is_same(identity_of(exclusion.path)) ||
         std::ranges::any_of(fingerprint.witnesses, [&](const Witness& witness) {
           return has_bytes_of(joined(exclusion.path, witness.path), witness);
         });
}

/// Whether the fingerprint would still recognise a copy of what lies at the path.
bool is_up_to_date(const Exclusion& exclusion) {
  const Fingerprint& fingerprint = exclusion.fingerprint;
  return fingerprint.identity == identity_of(exclusion.path) && !fingerprint.witnesses.empty() &&
         std::ranges::all_of(fingerprint.witnesses, [&](const Witness& witness) {
           return status_of(joined(exclusion.path, witness.path)).bytes == witness.bytes;
         });
}

/// Looks for removed things among the files and folders that the index does not know.
class Finder {
 public:
  explicit Finder(const ScannedArea& area) : area_(area) {
    auto known = area.indexed.begin();
    for (const FoundFile& file : area.listing.files) {
      while (known != area.indexed.end() && known->path < file.path) ++known;
      if (known != area.indexed.end() && known->path == file.path) continue;
      by_inode_.emplace(file.inode, &file.path);
      by_name_.emplace(fs::path(file.path).filename(), &file.path);
    }
    for (const auto& [inode, folder] : area.listing.folders) by_inode_.emplace(inode, &folder);
  }

  std::optional<std::string> new_path_of(const Exclusion& exclusion) const {
    std::optional<std::string> path = by_identity(exclusion);
    if (!path) path = exclusion.fingerprint.empty() ? by_neighbours(exclusion) : by_photos(exclusion);
    // A path that the user has named, or that holds indexed files, is never excluded here.
    const bool is_wanted =
        path && (holds_any(*path, area_.read) || !files_under(area_.indexed, *path).empty());
    return is_wanted ? std::nullopt : path;
  }

 private:
  /// Finds what was renamed, or lies in a folder that was.
  std::optional<std::string> by_identity(const Exclusion& exclusion) const {
    const FileIdentity& identity = exclusion.fingerprint.identity;
    for (auto [at, end] = by_inode_.equal_range(identity.inode); at != end && identity.birth != 0; ++at) {
      if (identity.is_same(identity_of(*at->second)) && !identity.is_same(identity_of(exclusion.path)))
        return *at->second;
    }
    return std::nullopt;
  }

  /// Finds what has left its place and lies elsewhere with its bytes, as after a move to another drive. If a
  /// folder has another name too, most of its photos must be there.
  std::optional<std::string> by_photos(const Exclusion& exclusion) const {
    const Fingerprint& fingerprint = exclusion.fingerprint;
    for (const Witness& witness : fingerprint.witnesses) {
      for (const std::string& path : places_of(witness, exclusion.path)) {
        if (is_still_out(fingerprint) || has_indexed_twin(witness, exclusion.path)) continue;
        if (fs::path(path).filename() == fs::path(exclusion.path).filename() ||
            has_gone_to(fingerprint, exclusion.path, path))
          return path;
      }
    }
    return std::nullopt;
  }

  /// Format 1 kept the path alone, so such an exclusion goes where the indexed photos around it have gone.
  std::optional<std::string> by_neighbours(const Exclusion& exclusion) const {
    for (fs::path folder = fs::path(exclusion.path).parent_path();
         folder.has_relative_path() && stamp_of(folder) == 0; folder = folder.parent_path()) {
      for (const Witness& witness : witnesses_among(files_under(area_.indexed, folder), folder)) {
        for (const std::string& to : places_of(witness, folder)) {
          if (std::string path = moved_path(exclusion.path, folder, to); stamp_of(path) != 0) return path;
        }
      }
    }
    return std::nullopt;
  }

  /// The paths other than `from` at which the witness of `from` is in its place.
  std::vector<std::string> places_of(const Witness& witness, const std::string& from) const {
    const std::string ending = witness.path.empty() ? "" : '/' + witness.path;
    std::vector<std::string> places;
    for (auto [at, end] = by_name_.equal_range(fs::path(from + ending).filename()); at != end; ++at) {
      const std::string& file = *at->second;
      if (file != from + ending && file.ends_with(ending) && has_bytes_of(file, witness))
        places.push_back(file.substr(0, file.size() - ending.size()));
    }
    std::ranges::sort(places);
    return places;
  }

  /// Whether the photos lie at a path that is kept out for them, so that any others are copies.
  bool is_still_out(const Fingerprint& fingerprint) const {
    return std::ranges::any_of(area_.places.exclusions, [&](const Exclusion& other) {
      return std::ranges::find_first_of(other.fingerprint.witnesses, fingerprint.witnesses) !=
                 other.fingerprint.witnesses.end() &&
             witnesses_at(fingerprint, other.path) > 0;
    });
  }

  /// Whether an indexed photo has that name and those bytes too. It may be the one that has moved.
  bool has_indexed_twin(const Witness& witness, const std::string& from) const {
    const fs::path name = fs::path(joined(from, witness.path)).filename();
    return std::ranges::any_of(area_.indexed, [&](const IndexedFile& file) {
      return file.content == witness.content && fs::path(file.path).filename() == name &&
             stamp_of(file.path) == 0;
    });
  }

  const ScannedArea& area_;
  std::unordered_multimap<uint64_t, const std::string*> by_inode_;
  std::unordered_multimap<std::string, const std::string*> by_name_;
};

/// Where the exclusion lies now that its root may have been renamed.
std::string path_on_its_root(const Exclusion& exclusion, const ScannedArea& area) {
  const auto before = std::ranges::find(area.places.roots, exclusion.root, &Root::id);
  if (before == area.places.roots.end()) return exclusion.path;
  return moved_path(exclusion.path, before->path,
                    std::ranges::find(area.drives.roots(), exclusion.root, &Root::id)->path);
}

}  // namespace

bool is_for_other_drive(const Exclusion& exclusion, const Places& places) {
  const auto root = std::ranges::find(places.roots, exclusion.root, &Root::id);
  const bool is_away = exclusion.root == Exclusion::kNoRoot ||
                       (root != places.roots.end() && root->identity.is_other(identity_of(root->path)));
  return is_away && !is_recognised(exclusion);
}

PathSet likely_excluded(std::span<const Exclusion> exclusions) {
  PathSet paths;
  for (const Exclusion& exclusion : exclusions) {
    if (exclusion.root != Exclusion::kNoRoot || is_recognised(exclusion)) paths.insert(exclusion.path);
  }
  return paths;
}

ReviewedExclusions review_exclusions(const Models& models, const ScannedArea& area) {
  ReviewedExclusions reviewed;
  if (area.places.exclusions.empty()) return reviewed;
  const Finder finder(area);
  const auto keep = [&](Exclusion exclusion) {
    const std::string path = exclusion.path;
    const bool was_scanned = covers(area.read, path);
    if (!was_scanned || area.drives.is_plugged_in(exclusion.root) || is_recognised(exclusion)) {
      reviewed.paths.insert(path);
      const bool can_be_seen = was_scanned && stamp_of(path) != 0 && !fs::is_symlink(path) &&
                               !is_under(path, models.uploads().native());
      if (can_be_seen && exclusion.root != Exclusion::kNoRoot) {
        // Format 1 did not record whether it was a drive that was removed.
        exclusion.root = exclusion.fingerprint.empty() && is_drive(path) ? Exclusion::kNoRoot
                                                                         : area.drives.root_at(path).id;
        if (!is_up_to_date(exclusion)) {
          // An emptied folder may be the mount point of the photos that were removed.
          Fingerprint now = fingerprint_on_disk(path, models);
          if (!now.witnesses.empty() || exclusion.fingerprint.witnesses.empty())
            exclusion.fingerprint = std::move(now);
        }
      }
    }
    reviewed.exclusions.push_back(std::move(exclusion));
  };
  for (Exclusion exclusion : area.places.exclusions) {
    exclusion.path = path_on_its_root(exclusion, area);
    const std::optional<std::string> moved = finder.new_path_of(exclusion);
    if (moved) {
      reviewed.moves.emplace(exclusion.path, *moved);
      keep({*moved,
            exclusion.root == Exclusion::kNoRoot ? Exclusion::kNoRoot : area.drives.root_at(*moved).id,
            exclusion.fingerprint});
    }
    // The old path stays out too if something new has taken its place. Otherwise it is free for other photos,
    // but not for the same ones from a backup.
    if (!moved || stamp_of(exclusion.path) != 0) {
      keep(std::move(exclusion));
    } else if (!exclusion.fingerprint.witnesses.empty()) {
      keep({exclusion.path, Exclusion::kNoRoot, {{}, exclusion.fingerprint.witnesses}});
    }
  }
  drop_repeats(reviewed.exclusions);
  return reviewed;
}

}  // namespace bow
