#include "bow/invindex/sync/drives.h"

#include "bow/invindex/sync/fingerprint.h"

namespace bow {
namespace {

/// The nearest of `folder` and its parents that can be unplugged by itself.
std::string nearest_top(fs::path folder, const PathSet& remembered) {
  while (folder.has_relative_path() && !remembered.contains(folder.native()) && !is_drive(folder))
    folder = folder.parent_path();
  return folder;
}

/// The files that may be `old` under a new path: those of its name, or else of its size.
std::vector<std::string> candidates_for(const IndexedFile& old, std::span<const FoundFile> files) {
  constexpr size_t kMostCandidates = 64;  // uncompressed scans all have one size
  const std::string ending = old.path.substr(old.path.rfind('/'));
  std::vector<std::string> named;
  std::vector<std::string> renamed;
  for (const FoundFile& file : files) {
    if (old.bytes != 0 && old.bytes != file.bytes) continue;
    if (file.path.ends_with(ending)) {
      named.push_back(file.path);
    } else if (old.bytes != 0 && renamed.size() < kMostCandidates) {
      renamed.push_back(file.path);
    }
  }
  return named.empty() ? renamed : named;
}

/// Whether most of a root's photos are in its folder, under their old paths or under new ones.
bool has_most_photos(const Root& root, std::span<const IndexedFile> indexed, const FolderListing& listing) {
  std::vector<IndexedFile> own = files_under(indexed, root.path);
  std::erase_if(own, [&](const IndexedFile& file) { return file.root != root.id; });
  const std::vector<IndexedFile> sample = sample_of(own);
  const auto is_there = [&](const IndexedFile& file) {
    const auto is_it = [&](const std::string& path) {
      return is_under(path, root.path) && is_at(file, path);
    };
    return is_it(file.path) || std::ranges::any_of(candidates_for(file, listing.files), is_it);
  };
  return sample.empty() || 2 * std::ranges::count_if(sample, is_there) > std::ssize(sample);
}

}  // namespace

Drives::Drives(const Models& models, const Places& places, std::span<const IndexedFile> indexed,
               const PathSet& read, const FolderListing& listing, std::span<const FoundFile> loose)
    : uploads_(models.uploads().string()),
      roots_(places.roots),
      mounts_(listing.drives),
      tops_(listing.drives) {
  PathSet visited = read;
  for (const FoundFile& file : loose) visited.insert(fs::path(file.path).parent_path());
  PathSet remembered = places.folders;
  remembered.insert(uploads_);
  for (const std::string& folder : visited) {
    if (stamp_of(folder) != 0) tops_.insert(nearest_top(folder, remembered));
  }
  tops_.erase("/");

  PathSet paths;
  for (const Root& root : roots_) {
    if (covers(read, root.path) || holds_any(root.path, visited)) paths.insert(root.path);
  }
  for (const std::string& path : paths) recognise(path, indexed, listing);
  follow_renamed_roots(listing);
  RootId next = places.unused_root_id();
  for (const std::string& path : tops_) {
    if (!current_.try_emplace(path, roots_.size()).second) continue;
    plugged_in_[next] = path;
    roots_.push_back({next++, path, identity_of(path)});
  }
}

/// Finds which of the roots at `path` are plugged in. The folder's identity decides that if the file system
/// gives one, and otherwise its photos do.
void Drives::recognise(const std::string& path, std::span<const IndexedFile> indexed,
                       const FolderListing& listing) {
  if (stamp_of(path) == 0) return;
  const FileIdentity here = identity_of(path);
  const bool is_certain = std::ranges::any_of(
      roots_, [&](const Root& root) { return root.path == path && root.identity.is_same(here); });
  for (size_t i = 0; i < roots_.size(); ++i) {
    Root& root = roots_[i];
    if (root.path != path) continue;
    // The uploads and the system's own disk are never unplugged.
    const bool is_here =
        path == uploads_ || path == "/" ||
        (is_certain ? root.identity.is_same(here)
                    : !root.identity.is_other(here) && has_most_photos(root, indexed, listing));
    if (!is_here) continue;
    root.identity = here;
    plugged_in_[root.id] = path;
    current_.try_emplace(path, i);
  }
}

/// A root that has been renamed, or mounted elsewhere, takes its files along.
void Drives::follow_renamed_roots(const FolderListing& listing) {
  std::multimap<uint64_t, size_t> absent;
  for (size_t i = 0; i < roots_.size(); ++i) {
    if (!is_plugged_in(roots_[i].id)) absent.emplace(roots_[i].identity.inode, i);
  }
  for (const auto& [inode, folder] : listing.folders) {
    for (auto [at, end] = absent.equal_range(inode); at != end; ++at) {
      Root& root = roots_[at->second];
      const bool cannot_be_reused = root.identity.birth != 0 || mounts_.contains(folder);
      if (!cannot_be_reused || !root.identity.is_same(identity_of(folder)) ||
          root.identity.is_same(identity_of(root.path)))
        continue;
      plugged_in_[root.id] = root.path = folder;
      current_.try_emplace(folder, at->second);
    }
  }
}

bool Drives::can_reach(const IndexedFile& file) const {
  const auto root = plugged_in_.find(file.root);
  return root != plugged_in_.end() &&
         (file.root == kSystemRoot || nearest_cover(mounts_, file.path) <= root->second.size());
}

const Root& Drives::root_at(const std::string& path) const {
  const size_t length = nearest_cover(tops_, path);
  return length == 0 ? system_root_ : roots_[current_.find(std::string_view(path).substr(0, length))->second];
}

FileRow Drives::row_of(const FoundFile& file) const {
  const Root& root = root_at(file.path);
  return {root.id, rest_under(file.path, root.path), file.stamp, file.bytes};
}

}  // namespace bow
