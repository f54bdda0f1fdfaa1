#pragma once

// Taking files and folders out of the index by name.

#include "bow/invindex/read/snapshot.h"

namespace bow {

/// The path that the index knows a user's file or folder by.
std::string index_path(const std::string& name, const Models& models, const Places& places);

/// Every path that the index may know a file or folder by. A link stands for itself alone.
PathSet spellings_of(const std::string& name, const Models& models, const Places& places);

struct Removal {
  /// A file goes if it is or lies in one of `paths`, unless it merely has the name of a photo that was named.
  bool takes(const IndexedFile& file) const;

  Places places;  ///< with the new exclusions
  PathSet paths;
  PathSet present;  ///< those of the paths at which an indexed photo lies now
};

/// `indexed` is sorted by path. Throws for a name that is neither in the index nor on the disk.
Removal plan_removal(const Models& models, const Places& places, std::span<const IndexedFile> indexed,
                     std::span<const std::string> names);

/// The server deletes the uploads that it removes, so their exclusions keep nothing out.
bool is_deleted_upload(const Models& models, const Exclusion& exclusion);

}  // namespace bow
