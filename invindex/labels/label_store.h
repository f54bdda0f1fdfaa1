#pragma once

// The ids and labels that users give to files. They lie apart from the index, since no rebuild or repair
// could make them again.

#include <optional>

#include "bow/base/option.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {

struct LabelEntry {
  std::string path;         ///< where its file was last seen; empty if that has gone
  uint64_t content = 0;     ///< the checksum that the file had then
  uint32_t is_removed = 0;  ///< the file was removed by name, so no copy of it inherits this
  uint64_t inode = 0;       ///< tells the file from its copies once it has been renamed
  std::string id = {};
  std::vector<std::pair<std::string, std::string>> labels = {};
};

/// Those of `files`, the result of items_by_path, that have that very path. There may be one for each drive.
std::vector<ItemId> items_at(std::span<const std::pair<std::string, ItemId>> files, const std::string& path);

/// Returns no entries if there is no file of labels. Throws DamageError.
std::vector<LabelEntry> read_labels(const Models& models);
/// Leaves out the entries that have neither an id nor a label.
void write_labels(const Models& models, std::vector<LabelEntry> entries);

/// The first item of the file that each entry belongs to now. That is the one at its path, or else an
/// unclaimed one with its bytes. `files` are the result of items_by_path.
std::vector<std::optional<ItemId>> labelled_files(std::span<const LabelEntry> entries,
                                                  const Snapshot& snapshot,
                                                  std::span<const std::pair<std::string, ItemId>> files);

}  // namespace bow
