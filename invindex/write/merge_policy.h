#pragma once

#include "bow/invindex/read/snapshot.h"

namespace bow {

/// The parts to rewrite as one next, or none. Parts of like size merge eight at a time, so a photo is
/// rewritten a handful of times at most, and a part that has lost a fifth of its photos is rewritten alone.
std::vector<size_t> choose_merge(std::span<const LiveSegment> parts);

/// About how many merges are still to come.
size_t merges_ahead(std::span<const LiveSegment> parts);

}  // namespace bow
