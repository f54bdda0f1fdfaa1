#include "bow/invindex/labels/label_editor.h"

namespace bow {

LabelEditor::LabelEditor(const WriteLock& lock, std::vector<LabelEntry> entries)
    : models_(lock.models()),
      commit_(open_commit(models_)),
      files_(items_by_path(commit_.snapshot)),
      entries_(std::move(entries)) {
  const Snapshot& snapshot = commit_.snapshot;
  const auto files = labelled_files(entries_, snapshot, files_);
  for (size_t i = 0; i < entries_.size(); ++i) {
    LabelEntry& entry = entries_[i];
    const std::tuple before(entry.path, entry.content, entry.is_removed);
    if (const std::optional<ItemId> file = files[i]) {
      by_file_[*file] = i;
      std::tie(entry.path, entry.content, entry.is_removed) =
          std::tuple(snapshot.path(*file), snapshot.content(*file), 0);
    } else if (entry.is_removed == 0) {
      // Its bytes may come back, but another photo under its name must not get its labels.
      entry.path.clear();
    }
    if (before != std::tie(entry.path, entry.content, entry.is_removed)) {
      has_changed_ = true;
      if (files[i]) entry.inode = status_of(entry.path).inode;
    }
    if (!entry.id.empty()) by_id_[entry.id] = i;
  }
}

std::vector<ItemId> LabelEditor::files_at(const std::string& path) const { return items_under(files_, path); }

std::optional<ItemId> LabelEditor::file_with_id(const std::string& id) const {
  const auto entry = by_id_.find(id);
  if (entry == by_id_.end()) return std::nullopt;
  for (const ItemId file : files_at(entries_[entry->second].path)) {
    if (const auto own = by_file_.find(file); own != by_file_.end() && own->second == entry->second)
      return file;
  }
  return std::nullopt;
}

LabelEntry& LabelEditor::entry_of(ItemId file) {
  has_changed_ = true;
  const auto [place, is_new] = by_file_.try_emplace(file, entries_.size());
  if (is_new) {
    const std::string path = path_of(file);
    entries_.push_back(
        {.path = path, .content = commit_.snapshot.content(file), .inode = status_of(path).inode});
  }
  return entries_[place->second];
}

void LabelEditor::set_labels(ItemId file, const Labels& labels) {
  auto& held = entry_of(file).labels;
  Labels all = labels;
  all.insert(held.begin(), held.end());
  std::erase_if(all, [](const auto& label) { return label.second.empty(); });
  held.assign(all.begin(), all.end());
}

void LabelEditor::set_id(ItemId file, const std::string& id) {
  LabelEntry& entry = entry_of(file);
  by_id_.erase(entry.id);
  if (const auto earlier = by_id_.find(id); earlier != by_id_.end()) entries_[earlier->second].id.clear();
  entry.id = id;
  by_id_[id] = by_file_[file];
}

void LabelEditor::take_over(ItemId file, const std::string& id) {
  if (const auto earlier = by_id_.find(id); earlier != by_id_.end()) {
    const auto labels = std::exchange(entries_[earlier->second].labels, {});
    set_labels(file, {labels.begin(), labels.end()});
  }
  set_id(file, id);
}

void LabelEditor::save() {
  commit_.snapshot.require_intact();
  if (std::exchange(has_changed_, false)) write_labels(models_, entries_);
}

}  // namespace bow
