#include "bow/invindex/sync/exclusions.h"

#include <optional>
#include <unordered_map>

#include "bow/invindex/sync/fingerprint.h"

namespace bow {
namespace {

/// One removed photo is enough, since indexing it by mistake is worse than keeping its neighbours out.
bool is_recognised(const Exclusion& exclusion) {
  const Fingerprint& fingerprint = exclusion.fingerprint;
  // Where there is nothing to tell it by, the path has to do.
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
    if (!path) path = by_photos(exclusion);
    // What the user has named, or has let the index take, is wanted.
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

  /// Finds what has left its place and lies elsewhere with its name and its bytes, as after a move to another
  /// drive.
  std::optional<std::string> by_photos(const Exclusion& exclusion) const {
    const std::string name = fs::path(exclusion.path).filename();
    for (const Witness& witness : exclusion.fingerprint.witnesses) {
      const std::string ending = '/' + joined(name, witness.path);
      for (auto [at, end] = by_name_.equal_range(fs::path(ending).filename()); at != end; ++at) {
        const std::string& file = *at->second;
        if (!file.ends_with(ending) || witnesses_at(exclusion.fingerprint, exclusion.path) > 0) continue;
        const std::string path = file.substr(0, file.size() - ending.size() + 1) + name;
        if (path != exclusion.path && has_bytes_of(file, witness) && !has_indexed_twin(witness, ending))
          return path;
      }
    }
    return std::nullopt;
  }

  /// Whether an indexed photo has that name and those bytes too. It may be the one that has moved.
  bool has_indexed_twin(const Witness& witness, const std::string& ending) const {
    return std::ranges::any_of(area_.indexed, [&](const IndexedFile& file) {
      return file.content == witness.content && file.path.ends_with(ending) && stamp_of(file.path) == 0;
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
      reviewed.moves.emplace_back(exclusion.path, *moved);
      keep({*moved,
            exclusion.root == Exclusion::kNoRoot ? Exclusion::kNoRoot : area.drives.root_at(*moved).id,
            exclusion.fingerprint});
    }
    // The old path stays out too if something new has taken its place.
    if (!moved || stamp_of(exclusion.path) != 0) keep(std::move(exclusion));
  }
  drop_repeats(reviewed.exclusions);
  return reviewed;
}

}  // namespace bow
