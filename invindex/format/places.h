#pragma once

// Where the photos of an index lie, and which are kept out. All paths here are absolute, unless a comment
// says otherwise.

#include <algorithm>
#include <limits>

#include "bow/base/io/paths.h"
#include "bow/base/os/file_status.h"
#include "bow/invindex/format/record.h"

namespace bow {

/// A folder that can be unplugged by itself: a remembered folder, a mount point or a link. The paths of its
/// files are relative to it. Drives that take turns at one mount point are roots with the same path.
struct Root {
  RootId id = 0;
  std::string path;
  FileIdentity identity;  ///< of the folder when it was last seen
};

/// A photo by which the folder that holds it can be recognised.
struct Witness {
  std::string path;  ///< relative to the folder; empty if it stands for a single file
  uint64_t content = 0;
  uint64_t bytes = 0;  ///< zero if unknown

  bool operator==(const Witness&) const = default;
};

/// What a file or folder is recognised by, wherever it lies.
struct Fingerprint {
  bool empty() const { return identity == FileIdentity() && witnesses.empty(); }

  FileIdentity identity;
  std::vector<Witness> witnesses;

  bool operator==(const Fingerprint&) const = default;
};

/// A file or folder that was removed by name, and stays out.
struct Exclusion {
  static constexpr RootId kNoRoot = std::numeric_limits<RootId>::max();

  std::string path;
  /// While this root is plugged in, whatever lies at the path stays out. Otherwise only what the fingerprint
  /// recognises does. A removed drive has kNoRoot.
  RootId root = kSystemRoot;
  Fingerprint fingerprint;

  bool operator==(const Exclusion&) const = default;
};

inline void drop_repeats(std::vector<Exclusion>& exclusions) {
  std::ranges::stable_sort(exclusions, {}, &Exclusion::path);
  exclusions.erase(std::unique(exclusions.begin(), exclusions.end()), exclusions.end());
}

struct Places {
  /// An id that neither a root nor an exclusion has.
  RootId unused_root_id() const {
    RootId last = kSystemRoot;
    for (const Root& root : roots) last = std::max(last, root.id);
    for (const Exclusion& exclusion : exclusions) {
      if (exclusion.root != Exclusion::kNoRoot) last = std::max(last, exclusion.root);
    }
    return last + 1;
  }

  PathSet folders;  ///< what a build reads when it is given no photos
  std::vector<Root> roots;
  std::vector<Exclusion> exclusions;
  PathSet lost;                           ///< photos of damaged segments that have yet to be read again
  uint32_t kinds = kAllKinds.to_ulong();  ///< the Kinds of file that are read
  EmbeddingModel embedding = {};
};

void describe(auto& fields, Witness& witness) { fields(witness.path, witness.content, witness.bytes); }
void describe(auto& fields, FileIdentity& identity) {
  fields(identity.volume, identity.inode, identity.birth);
}
void describe(auto& fields, Fingerprint& fingerprint) { fields(fingerprint.identity, fingerprint.witnesses); }

}  // namespace bow
