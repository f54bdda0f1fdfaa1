#include "bow/invindex/labels/label_lookup.h"

namespace bow {

LabelLookup::LabelLookup(std::vector<LabelEntry> entries, const Snapshot& snapshot,
                         std::span<const std::pair<std::string, ItemId>> files)
    : entries_(std::move(entries)) {
  if (entries_.empty()) return;
  by_file_.resize(snapshot.id_count());
  for (size_t i = 0; const std::optional<ItemId> file : labelled_files(entries_, snapshot, files)) {
    if (file) by_file_[*file] = &entries_[i];
    ++i;
  }
}

std::span<const ItemId> LabelLookup::files_with(const std::string& key, const std::string& value) const {
  const auto& by_label = by_label_.get([&] {
    std::unordered_map<std::string, std::vector<ItemId>> lists;
    for (ItemId file = 0; file < by_file_.size(); ++file) {
      if (by_file_[file] == nullptr) continue;
      if (!by_file_[file]->id.empty()) lists["id=" + by_file_[file]->id].push_back(file);
      for (const auto& [own_key, own_value] : by_file_[file]->labels)
        lists[std::string(own_key).append("=").append(own_value)].push_back(file);
    }
    return lists;
  });
  const auto found = by_label.find(key + '=' + value);
  return found == by_label.end() ? std::span<const ItemId>() : found->second;
}

}  // namespace bow
