#include "bow/search/duplicates/contents.h"

#include <algorithm>

#include "bow/base/os/move_file.h"
#include "bow/invindex/sync/fingerprint.h"
#include "bow/search/index_state.h"

namespace bow {
namespace {

/// Lower is better.
auto rank_of(const PresentFile& file) {
  return std::tuple(!file.is_protected, file.is_link, !file.is_linked_to, !file.has_partner, file.modified,
                    -static_cast<int64_t>(file.bytes), file.path.size(), std::string_view(file.path));
}

int64_t modification_time(const std::string& path) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(path, error);
  return error ? INT64_MAX : time.time_since_epoch().count();
}

/// Without any link, also in its last part.
std::string target_of(const std::string& path) {
  std::error_code error;
  return fs::weakly_canonical(path, error);
}

bool has_label(const Index& index, ItemId file, std::string_view key) {
  const LabelEntry* entry = state_of(index).labels().entry_of(file);
  return entry != nullptr &&
         std::ranges::any_of(entry->labels, [&](const auto& label) { return label.first == key; });
}

}  // namespace

Contents::Contents(const Index& index, const DuplicatesOptions& options, Companions& companions)
    : index_(index), companions_(companions) {
  for (const std::string& folder : options.protect) {
    require_exists(folder);
    protected_.insert({absolute_path(folder), known_path(index, folder), target_of(folder)});
  }
  const Snapshot& snapshot = snapshot_of(index);
  const auto indexed = [&](const std::string& path) {
    const std::optional<ItemId> file = index.find(path);
    if (!file) throw Error(path + " is not in the index", "check the path");
    return *file;
  };
  for (const std::string& path : options.keep) kept_.insert(snapshot.path(indexed(path)));
  std::set<uint64_t> chosen_contents;
  for (const std::string& path : options.files) {
    chosen_.insert(snapshot.path(indexed(path)));
    chosen_contents.insert(snapshot.content(indexed(path)));
  }
  const auto takes_part = [&](ItemId file) {
    return (chosen_.empty() || chosen_contents.contains(snapshot.content(file))) &&
           !has_label(index, file, kNotADuplicate);
  };
  std::vector<std::tuple<bool, uint64_t, ItemId>> files;
  for (const ItemId item : index.candidates({.under = options.under})) {
    if (snapshot.items_of_file(item).first != item || !takes_part(item)) continue;
    files.emplace_back(snapshot.location(item).kind != Kind::kPhoto, snapshot.content(item), item);
    if (has_label(index, item, kChosenKeeper)) kept_.insert(snapshot.path(item));
  }
  std::ranges::sort(files);
  for (size_t i = 0; i < files.size(); ++i) {
    const auto& [is_other, content, item] = files[i];
    items_.push_back(item);
    if (i > 0 && std::get<1>(files[i - 1]) == content) continue;
    starts_.push_back(i);
    if (!is_other) photos_.push_back(item);
  }
  starts_.push_back(items_.size());
  for (size_t content = 0; content < photos_.size(); ++content) choose_photo(content);
}

/// Of several files with the same bytes, one that can be read stands for them.
void Contents::choose_photo(size_t content) {
  if (starts_[content + 1] - starts_[content] == 1 || files_of(content).empty()) return;
  photos_[content] = *std::ranges::find(items_.begin() + static_cast<ptrdiff_t>(starts_[content]),
                                        items_.end(), files_of(content)[0].path,
                                        [&](ItemId item) { return snapshot_of(index_).path(item); });
}

PresentFile Contents::describe(const IndexedFile& indexed, Size size) {
  const std::string& path = indexed.path;
  std::error_code error;
  PresentFile file{{path, size, status_of(path).bytes, indexed.content},
                   !protected_.empty() && (covers(protected_, path) || covers(protected_, target_of(path))),
                   fs::is_symlink(path, error)};
  file.is_kept = kept_.contains(path);
  file.may_move = chosen_.empty() || chosen_.contains(path);
  file.modified = modification_time(path);
  for (const std::string& partner : companions_.partners_of(path)) {
    file.has_partner = true;
    file.modified = std::min(file.modified, modification_time(partner));
  }
  return file;
}

const std::vector<PresentFile>& Contents::files_of(size_t content) {
  const auto [entry, is_new] = files_.try_emplace(content);
  std::vector<PresentFile>& files = entry->second;
  if (!is_new) return files;
  // Paths that lead to one file, by links of either kind or by a second mount, count once.
  std::map<std::pair<uint64_t, uint64_t>, std::vector<PresentFile>> by_inode;
  for (const ItemId item :
       std::span(items_).subspan(starts_[content], starts_[content + 1] - starts_[content])) {
    const IndexedFile indexed = snapshot_of(index_).file_of(item);
    if (is_at(indexed, indexed.path)) {
      by_inode[device_and_inode(indexed.path)].push_back(
          describe(indexed, snapshot_of(index_).item_size(item)));
    } else if (absent_.first++ == 0) {
      absent_.second = indexed.path;
    }
  }
  for (auto& [inode, paths] : by_inode) {
    PresentFile& file = files.emplace_back(std::ranges::min(
        paths, {}, [](const PresentFile& path) { return std::tuple(path.is_link, rank_of(path)); }));
    file.is_protected = std::ranges::any_of(paths, &PresentFile::is_protected);
    file.is_linked_to = !file.is_link && std::ranges::any_of(paths, &PresentFile::is_link);
  }
  std::ranges::sort(files, {}, rank_of);
  return files;
}

bool Contents::goes_before(MemberId a, MemberId b) {
  return rank_of(files_of(a)[0]) < rank_of(files_of(b)[0]);
}

}  // namespace bow
