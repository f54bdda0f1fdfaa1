#pragma once

#include "bow/search/index.h"

namespace bow {

/// Writes a line in LIBSVM format for each photo, in the order of their paths: the number of its class, then
/// word:count for each of its words. Both count from one. `file` + ".labels" gets each class's number and
/// name.
void export_histograms(const Index& index, const fs::path& file, const Monitor& monitor = {});

}  // namespace bow
