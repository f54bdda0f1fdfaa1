#pragma once

#include <vector>

#include "bow/invindex/read/derived.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {

/// The appearances of a snapshot's live photos. Unless it is said to be by ItemId, a list of scores in this
/// folder has one entry for each live photo, in order of id.
struct AppearanceSet {
  explicit AppearanceSet(const Snapshot& snapshot, Derived derived = {});

  size_t size() const { return appearances.size(); }

  std::vector<const Appearance*> appearances;
  /// The sample from which statistics are estimated. It does not depend on the order in which photos were
  /// indexed.
  std::vector<const Appearance*> sample;
  Derived derived;
};

}  // namespace bow
