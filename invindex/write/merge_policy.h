#pragma once

#include "bow/invindex/read/snapshot.h"

namespace bow {

/// The indices of the segments to merge next, or none. Segments of similar size merge eight at a time, so an
/// item is rewritten only a few times. A segment that has lost a fifth of its items is rewritten alone, and
/// so is one of format 1.
std::vector<size_t> choose_merge(std::span<const LiveSegment> parts);

/// About how many merges are still to come.
size_t merges_ahead(std::span<const LiveSegment> parts);

}  // namespace bow
