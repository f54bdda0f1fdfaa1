#pragma once

#include "bow/base/monitor.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {

/// All of an index that is still whole.
struct Recovery {
  Manifest
      manifest;  ///< its places have followed any move, and gained the photos of damaged segments as lost
  std::vector<Snapshot> generations;
  std::shared_ptr<const Vocabulary> trained;  ///< what bow-train made last, if anything
  std::string manifest_bytes;                 ///< empty unless all is in order
  bool found_damage = false;
};

/// Opens an index for its writer. It checks every segment whose file has been touched since it was last
/// found whole, and tells `monitor` of each damaged file. Only the files of training are repaired at once.
Recovery recover(const Models& models, const Monitor& monitor);

}  // namespace bow
