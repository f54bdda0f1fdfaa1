// Opening an index, and looking its photos up. index_search.cpp has the searches.

#include "bow/search/index.h"

#include <algorithm>

#include "bow/base/support/wording.h"
#include "bow/extract/formats/photo_file.h"
#include "bow/invindex/read/describe.h"
#include "bow/invindex/sync/fingerprint.h"
#include "bow/search/index_state.h"

namespace bow {

Index::Index(Models models, const Index* earlier)
    : state_(std::make_shared<const IndexState>(std::move(models),
                                                earlier != nullptr ? earlier->state_.get() : nullptr)) {}

bool Index::is_current() const {
  return read_manifest_bytes(models()) == state_->commit.manifest_bytes && snapshot_of(*this).is_intact();
}

uint64_t Index::commit_id() const { return checksum(state_->commit.manifest_bytes); }

const Models& Index::models() const { return state_->models; }

size_t Index::size() const { return snapshot_of(*this).file_count(); }

IndexInfo Index::info(Interface interface) const {
  return describe_index(models(), state_->commit, interface);
}

const std::vector<std::pair<std::string, ItemId>>& Index::photos() const { return state_->photos(); }

std::vector<ItemId> Index::photos_at(const std::string& path) const {
  std::vector<ItemId> found;
  for (auto at = std::lower_bound(photos().begin(), photos().end(), std::pair(path, ItemId{0}));
       at != photos().end() && at->first.starts_with(path); ++at) {
    if (is_under(at->first, path)) found.push_back(at->second);
  }
  return found;
}

std::optional<ItemId> Index::find(const std::string& path) const {
  return find_exact(known_path(*this, path));
}

std::optional<ItemId> Index::find_exact(const std::string& path) const {
  std::vector<ItemId> found;
  for (auto at = std::ranges::lower_bound(photos(), std::pair(path, ItemId{0}));
       at != photos().end() && at->first == path; ++at)
    found.push_back(at->second);
  if (found.empty()) return std::nullopt;
  // Of the drives that take turns at a mount point, the one that is plugged in is meant.
  const auto is_there = [&](ItemId item) { return is_at(snapshot_of(*this).file_of(item), path); };
  const auto there = found.size() > 1 ? std::ranges::find_if(found, is_there) : found.end();
  return there != found.end() ? *there : found[0];
}

std::vector<ItemId> Index::candidates(const SearchOptions& options) const {
  if (options.under.empty()) return snapshot_of(*this).items();
  std::vector<ItemId> found;
  for (const std::string& folder : options.under)
    std::ranges::copy(photos_under(*this, folder, option_name("under")), std::back_inserter(found));
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::string known_path(const Index& index, const std::string& name) {
  return index_path(name, state_of(index).commit.manifest.places.folders);
}

std::vector<ItemId> photos_under(const Index& index, const std::string& name, const Message& option) {
  const std::string folder = known_path(index, name);
  std::vector<ItemId> found = index.photos_at(folder);
  if (found.empty())
    throw Error(fmt::format("no indexed photo lies in {}", folder),
                worded("check {}, or index that folder", option));
  return found;
}

IndexedPhoto Index::photo(ItemId photo) const {
  const Snapshot& snapshot = snapshot_of(*this);
  if (!snapshot.is_live(photo)) throw UsageError(fmt::format("the index has no photo {}", photo));
  const IndexedFile file = snapshot.file_of(photo);
  // The disk is asked only where two roots overlap, so that a search does not wait for a sleeping drive.
  const bool displaced =
      covers(state_->shared_places(), file.path) && stamp_of(file.path) != 0 && !is_at(file, file.path);
  return {file.path, snapshot.item_size(photo), file.content, displaced};
}

std::string Index::read(ItemId photo) const {
  const IndexedPhoto indexed = this->photo(photo);
  const PhotoFile file(indexed.path);
  if (checksum(file.bytes()) != indexed.checksum)
    throw ChangedPhoto(indexed.path + " has changed since it was indexed", worded("run bow-build-index"));
  return std::string(file.bytes());
}

}  // namespace bow
