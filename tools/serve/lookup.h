#pragma once

// A client's paths are looked up in the index exactly as they are, never on the disk, so that no answer tells
// what else lies there.

#include "bow/search/collection.h"

namespace bow::serve {

/// The latest commit, or null if there is none yet.
std::shared_ptr<const Index> latest_if_any(Collection& collection);

// These throw 404. `index` may be null.
ItemId require_photo(const Index* index, const std::string& path);
ItemId require_id(const Index* index, const std::string& id);
void require_folder(const Index* index, const std::string& folder);

/// Returns `folder` without a last slash. Throws UsageError unless it starts at the root.
std::string absolute_folder(const std::string& folder);

/// A text for caches that changes with the bytes of the photo's file.
std::string version_of(const IndexedPhoto& photo);

}  // namespace bow::serve
