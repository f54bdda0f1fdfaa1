#pragma once

#include <unordered_map>

#include "bow/invindex/labels/label_store.h"
#include "bow/invindex/read/commit.h"
#include "bow/invindex/write/write_lock.h"

namespace bow {

/// Changes the ids and labels of the files of the latest commit. Nothing lasts until save().
class LabelEditor {
 public:
  /// `entries` are the stored ones. Each is updated to the path that its file has now.
  LabelEditor(const WriteLock& lock, std::vector<LabelEntry> entries);

  const Places& places() const { return commit_.manifest.places; }
  /// The files with their paths, sorted by path.
  std::span<const std::pair<std::string, ItemId>> files() const { return files_; }
  /// The files that are `path` or lie in it.
  std::vector<ItemId> files_at(const std::string& path) const;
  std::string path_of(ItemId file) const { return commit_.snapshot.path(file); }
  bool is_labelled(ItemId file) const { return by_file_.contains(file); }
  std::optional<ItemId> file_with_id(const std::string& id) const;

  /// An empty value takes its label away.
  void set_labels(ItemId file, const Labels& labels);
  /// Another file that has the id loses it.
  void set_id(ItemId file, const std::string& id);
  /// Gives `file` the id and the labels of the entry with that id, if there is one.
  void take_over(ItemId file, const std::string& id);

  /// Writes the entries if they have changed.
  void save();

 private:
  LabelEntry& entry_of(ItemId file);

  Models models_;
  Commit commit_;
  std::vector<std::pair<std::string, ItemId>> files_;
  std::vector<LabelEntry> entries_;
  std::unordered_map<ItemId, size_t> by_file_;
  std::unordered_map<std::string, size_t> by_id_;
  bool has_changed_ = false;
};

}  // namespace bow
