#pragma once

// What an update says and does about the photos that it could not reach.

#include "bow/invindex/sync/folder_scan.h"

namespace bow {

/// Tells the monitor of each folder that could not be read, and of the photos that are kept without having
/// been seen.
void report_unreachable(std::span<const IndexedFile> indexed, const Scan& disk, const Monitor& monitor);

/// The files of `old` that `fresh` has to get before it can take over. `refused` is as in Ingested.
std::vector<IndexedFile> lacking_files(std::span<const IndexedFile> old, std::span<const IndexedFile> fresh,
                                       const Scan& disk, const std::map<std::string, uint64_t>& refused);

/// Those of the lost photos that are neither indexed again nor known to be gone.
PathSet still_lost(std::span<const IndexedFile> indexed, const Scan& disk,
                   const std::map<std::string, uint64_t>& refused);

/// `places` without the roots that nothing needs any more.
Places without_unused_roots(Places places, std::span<const Snapshot> generations);

}  // namespace bow
