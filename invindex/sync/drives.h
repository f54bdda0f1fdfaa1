#pragma once

// Telling which drives are plugged in.

#include "bow/extract/media/folder_listing.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {

/// The roots of an index, as one scan found them.
class Drives {
 public:
  Drives() = default;
  /// `read` are the folders of `listing`, and `loose` the files that were found by name. `indexed` is sorted
  /// by path.
  Drives(const Models& models, const Places& places, std::span<const IndexedFile> indexed,
         const PathSet& read, const FolderListing& listing, std::span<const FoundFile> loose);

  /// The old roots, with the paths and identities that they have now, and the new ones.
  const std::vector<Root>& roots() const { return roots_; }
  /// A root that lies outside the scanned folders counts as unplugged.
  bool is_plugged_in(RootId root) const { return plugged_in_.contains(root); }
  /// Whether its root is plugged in, and no other drive has been mounted over it.
  bool can_reach(const IndexedFile& file) const;
  /// The root of whatever lies at `path` now.
  const Root& root_at(const std::string& path) const;
  /// The row of a file that was found.
  FileRow row_of(const FoundFile& file) const;

 private:
  void recognise(const std::string& path, std::span<const IndexedFile> indexed, const FolderListing& listing);
  void follow_renamed_roots(const FolderListing& listing);

  Root system_root_{kSystemRoot, "/", {}};
  std::string uploads_;
  std::vector<Root> roots_;
  std::map<RootId, std::string> plugged_in_ = {{kSystemRoot, "/"}};  ///< each with its path
  PathSet mounts_;  ///< the mount points and links that the scan met
  PathSet tops_;    ///< the paths at which files are given a root of their own
  /// For each path, the index in `roots_` of the root that is there now.
  std::map<std::string, size_t, std::less<>> current_;
};

}  // namespace bow
