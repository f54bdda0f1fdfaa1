#pragma once

#include <unordered_map>

#include "bow/base/support/lazy.h"
#include "bow/invindex/labels/label_store.h"

namespace bow {

/// The ids and labels of the files of one snapshot. A file is named by its first item.
class LabelLookup {
 public:
  LabelLookup() = default;
  LabelLookup(std::vector<LabelEntry> entries, const Snapshot& snapshot,
              std::span<const std::pair<std::string, ItemId>> files);

  /// Null if the file has neither an id nor a label.
  const LabelEntry* entry_of(ItemId file) const { return file < by_file_.size() ? by_file_[file] : nullptr; }
  /// The files with that label, ascending. The key `id` stands for the id too.
  std::span<const ItemId> files_with(const std::string& key, const std::string& value) const;

 private:
  std::vector<LabelEntry> entries_;
  std::vector<const LabelEntry*> by_file_;
  Lazy<std::unordered_map<std::string, std::vector<ItemId>>> by_label_;
};

}  // namespace bow
