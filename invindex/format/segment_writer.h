#pragma once

#include "bow/base/io/files.h"
#include "bow/invindex/format/photo_source.h"

namespace bow {

/// The photos that a new segment takes from one source.
struct Selection {
  const PhotoSource* source;
  std::vector<LocalId> photos;  ///< ascending
  std::vector<std::string> paths;
};

/// Writes the selections, one after another, as a new segment in `folder`, and returns its file. It streams,
/// so merging needs little memory.
fs::path write_segment(const fs::path& folder, const Vocabulary& vocabulary,
                       std::span<const Selection> selections);

fs::path write_segment(const fs::path& folder, const Vocabulary& vocabulary,
                       std::vector<PhotoRecord> records);

}  // namespace bow
