#pragma once

#include <map>

#include "bow/base/io/paths.h"
#include "bow/invindex/format/item_source.h"

namespace bow {

/// The files that a new segment takes from one source, each with all its items.
struct Selection {
  const ItemSource* source;
  std::vector<LocalId> files;                   ///< ascending
  std::vector<FileRow> rows;                    ///< of those files
  std::map<size_t, Embedding> embeddings = {};  ///< for items that lack one in the source
};

/// Writes the selections, one after another, as a new segment in `folder`, and returns its file. It streams,
/// so merging needs little memory. It keeps the embeddings of the model with the id `embedding_model`.
fs::path write_segment(const fs::path& folder, const Vocabulary& vocabulary,
                       std::span<const Selection> selections, uint64_t embedding_model = 0);

fs::path write_segment(const fs::path& folder, const Vocabulary& vocabulary, std::vector<FileRecord> records,
                       uint64_t embedding_model = 0);

}  // namespace bow
