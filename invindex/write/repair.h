#pragma once

#include "bow/base/monitor.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {

/// All of an index that is still whole.
struct Recovery {
  /// Its places have followed any move, and list the photos of damaged segments as lost.
  Manifest manifest;
  std::vector<Snapshot> generations;
  std::shared_ptr<const Vocabulary> trained;  ///< what bow-train made last, if anything
  std::string manifest_bytes;                 ///< empty if there is damage, or if the copy differs
  bool found_damage = false;
};

/// Opens an index for its writer. It checks every segment whose file has been touched since it was last
/// found whole, and tells `monitor` of each damaged file. Only the files of training are repaired at once.
Recovery recover(const Models& models, const Monitor& monitor);

}  // namespace bow
