#pragma once

#include <vector>

#include "bow/invindex/read/derived.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {

/// What the live photos of a snapshot look like. Every list of scores in this folder has an entry for each
/// live photo, in the order of their ids.
struct AppearanceSet {
  explicit AppearanceSet(const Snapshot& snapshot, Derived derived = {});

  size_t size() const { return appearances.size(); }

  std::vector<const Appearance*> appearances;
  /// What statistics are taken from. It depends on the photos alone, not on the order they were indexed in.
  std::vector<const Appearance*> sample;
  Derived derived;
};

}  // namespace bow
