#pragma once

#include "bow/invindex/read/snapshot.h"

namespace bow {

/// What a reader holds: a manifest, and the generation of it that answers searches.
struct Commit {
  std::string manifest_bytes;  ///< tells whether there has been another commit since
  Manifest manifest;           ///< its places have followed any move of the models folder
  Snapshot snapshot;
};

/// Opens the latest commit without waiting for a writer. Files that `earlier` has open are shared with it.
Commit open_commit(const Models& models, const Commit* earlier = nullptr);

/// The bytes of the manifest. Throws NoIndex if there has been no commit.
std::string read_manifest_bytes(const Models& models);

/// Parses a manifest read from `file`.
Manifest load_manifest(const fs::path& file, std::string_view bytes);

// These throw DamageError for a file that is missing or is not the one meant.
std::shared_ptr<const Vocabulary> open_vocabulary(const Models& models, uint64_t id);
void require_vocabulary(const Segment& segment, const Vocabulary& vocabulary);

/// Those of the latest commit, or of a new index. They say what is read, and how.
Places committed_places(const Models& models);

}  // namespace bow
