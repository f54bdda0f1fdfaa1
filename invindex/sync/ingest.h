#pragma once

#include "bow/invindex/sync/compare.h"
#include "bow/invindex/update.h"

namespace bow {

/// Makes `changes` to one generation. It commits as it goes, but leaves the last commit to the caller. When
/// it is cancelled it keeps the photos read so far. Returns the photos that are there but could not be read.
std::vector<std::string> ingest(Writer& writer, size_t generation, const Changes& changes,
                                UpdateReport& report, const Monitor& monitor);

}  // namespace bow
