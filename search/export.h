#pragma once

#include "bow/search/index.h"

namespace bow {

/// Writes a line in LIBSVM format for each indexed photo, in the order of their paths, or else for each of
/// `photos`: the number of its class, then word:count for each of its words. Both count from one, and the
/// classes of the index come first. `file` + ".labels" gets each class's number and name. Returns the number
/// of lines.
size_t export_histograms(const Index& index, std::span<const std::string> photos, const fs::path& file,
                         const Monitor& monitor = {});

}  // namespace bow
