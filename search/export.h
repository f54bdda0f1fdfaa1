#pragma once

#include "bow/base/api.h"
#include "bow/search/index.h"

namespace bow {

/// Writes a line in LIBSVM format for each indexed photo, in the order of their paths, or else for each of
/// `photos`: the number of its class, then word:count for each of its words. Both count from one, and the
/// classes of the index come first. `file` + ".labels" gets each class's number and name. Returns the number
/// of lines.
BOW_API size_t export_histograms(const Index& index, std::span<const std::string> photos,
                                 const fs::path& file, const Monitor& monitor = {});

/// Refuses a file to write that is a photo or part of an index, or whose folder is missing. Call it before
/// long work. An empty path passes.
BOW_API void check_output_file(const std::string& path);

/// Checks the path likewise, and replaces the file in one step.
BOW_API void write_output_file(const std::string& path, std::string_view bytes);

}  // namespace bow
