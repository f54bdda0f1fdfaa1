#pragma once

#include "bow/invindex/update.h"
#include "bow/invindex/write/write_lock.h"

namespace bow {

/// One update from start to end: removing, scanning, comparing, ingesting and merging. It leaves out the
/// uploads.
UpdateReport synchronise(const WriteLock& lock, const Update& update, const Monitor& monitor);

/// Commits the empty generation that a rebuild, or the first build of a compact index, fills.
void commit_generation(const WriteLock& lock, const Update& update, const Monitor& monitor);

/// The photos that an update of `names` would have to decode, apart from those already staged.
std::vector<std::string> photos_to_read(const WriteLock& lock, std::span<const std::string> names,
                                        const Monitor& monitor);

}  // namespace bow
