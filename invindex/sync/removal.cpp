#include "bow/invindex/sync/removal.h"

#include <fmt/format.h>

#include "bow/invindex/sync/fingerprint.h"

namespace bow {
namespace {

/// Returns an exclusion for each drive that has some of the `files` at `path`, or else one for whatever lies
/// there.
std::vector<Exclusion> exclusions_for(const std::string& path, const Models& models, const Places& places,
                                      std::span<const IndexedFile> files) {
  const auto witnesses_on = [&](RootId root) {
    std::vector<IndexedFile> own;
    std::ranges::copy_if(files, std::back_inserter(own),
                         [&](const IndexedFile& file) { return file.root == root; });
    return witnesses_among(own, path);
  };
  if (is_under(path, models.uploads().native())) return {{path, kSystemRoot, {}}};
  std::vector<Exclusion> exclusions;
  for (const Root& root : places.roots) {
    if (root.path == path)
      exclusions.push_back({path, Exclusion::kNoRoot, {root.identity, witnesses_on(root.id)}});
  }
  const bool is_a_drive = !exclusions.empty();
  const FileIdentity identity = identity_of(path);
  for (const Root& root : places.roots) {
    if (root.path == path || !is_under(path, root.path)) continue;
    Fingerprint fingerprint{{}, witnesses_on(root.id)};
    if (fingerprint.witnesses.empty()) continue;
    const bool plugged_in = root.identity.is_same(identity_of(root.path));
    if (plugged_in && !is_a_drive) fingerprint.identity = identity;
    // What has gone from a drive that is there leaves its name free for other photos.
    const bool frees_name = is_a_drive || (plugged_in && stamp_of(path) == 0);
    exclusions.push_back({path, frees_name ? Exclusion::kNoRoot : root.id, std::move(fingerprint)});
  }
  if (!exclusions.empty()) return exclusions;
  // Removing a link does not remove its target, so the link gets no fingerprint.
  if (fs::is_symlink(path)) return {{path, kSystemRoot, {}}};
  return {{path, is_drive(path) ? Exclusion::kNoRoot : kSystemRoot, fingerprint_on_disk(path, models)}};
}

}  // namespace

std::string index_path(const std::string& name, const Models& models, const Places& places) {
  PathSet folders = places.folders;
  folders.insert(models.uploads().string());
  return index_path(name, folders);
}

PathSet spellings_of(const std::string& name, const Models& models, const Places& places) {
  PathSet paths = {index_path(name, models, places)};
  if (fs::is_symlink(absolute_path(name))) return paths;
  const std::string real = *paths.insert(real_path(name)).first;
  for (const Root& root : places.roots) {
    const std::string target = real_path(root.path);
    if (is_under(real, target)) paths.insert(moved_path(real, target, root.path));
    if (target != root.path && is_under(target, real)) paths.insert(root.path);
  }
  return paths;
}

bool is_deleted_upload(const Models& models, const Exclusion& exclusion) {
  return is_under(exclusion.path, models.uploads().native()) && stamp_of(exclusion.path) == 0;
}

bool Removal::takes(const IndexedFile& file) const {
  return covers(paths, file.path) && (!present.contains(file.path) || is_at(file, file.path));
}

Removal plan_removal(const Models& models, const Places& places, std::span<const IndexedFile> indexed,
                     std::span<const std::string> names) {
  PathSet listed = places.folders;
  listed.insert(places.lost.begin(), places.lost.end());
  for (const Root& root : places.roots) listed.insert(root.path);
  for (const Exclusion& exclusion : places.exclusions) listed.insert(exclusion.path);
  const auto is_known = [&](const std::string& path) {
    return stamp_of(path) != 0 || !files_under(indexed, path).empty() || holds_any(path, listed);
  };
  Removal removal{places, {}, {}};
  for (const std::string& name : names) {
    PathSet spellings = spellings_of(name, models, places);
    if (std::ranges::none_of(spellings, is_known))
      throw Error(fmt::format("{} is neither in the index nor on the disk", name), "check the path");
    removal.paths.merge(spellings);
  }

  const auto is_removed = [&](const std::string& path) { return covers(removal.paths, path); };
  Places& after = removal.places;
  std::erase_if(after.folders, is_removed);
  std::erase_if(after.lost, is_removed);
  std::erase_if(after.roots, [&](const Root& root) { return is_removed(root.path); });
  // Older exclusions keep their fingerprints, unless a folder around them is now removed too.
  std::erase_if(after.exclusions, [&](const Exclusion& exclusion) {
    return is_deleted_upload(models, exclusion) || is_removed(fs::path(exclusion.path).parent_path());
  });
  for (const std::string& path : removal.paths) {
    std::vector<IndexedFile> files = files_under(indexed, path);
    const auto is_present = [&](const IndexedFile& file) { return file.path == path && is_at(file, path); };
    if (std::ranges::any_of(files, is_present) && !is_removed(fs::path(path).parent_path()))
      removal.present.insert(path);
    std::erase_if(files, [&](const IndexedFile& file) { return !removal.takes(file); });
    std::ranges::move(exclusions_for(path, models, places, files), std::back_inserter(after.exclusions));
  }
  drop_repeats(after.exclusions);
  return removal;
}

}  // namespace bow
