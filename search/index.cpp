// Opening an index, and looking its photos up. index_search.cpp has the searches.

#include "bow/search/index.h"

#include <algorithm>

#include "bow/base/support/wording.h"
#include "bow/extract/formats/photo_file.h"
#include "bow/invindex/read/describe.h"
#include "bow/search/index_state.h"

namespace bow {

Index::Index(Models models, const Index* earlier)
    : state_(std::make_shared<const IndexState>(std::move(models),
                                                earlier != nullptr ? earlier->state_.get() : nullptr)) {}

bool Index::is_current() const { return read_manifest_bytes(models()) == state_->commit.manifest_bytes; }

uint64_t Index::commit_id() const { return checksum(state_->commit.manifest_bytes); }

const Models& Index::models() const { return state_->models; }

size_t Index::size() const { return snapshot_of(*this).size(); }

IndexInfo Index::info(Interface interface) const {
  return describe_index(models(), state_->commit, interface);
}

const std::vector<std::pair<std::string, PhotoId>>& Index::photos() const { return state_->photos(); }

std::vector<PhotoId> Index::photos_at(const std::string& path) const {
  std::vector<PhotoId> found;
  for (auto at = std::lower_bound(photos().begin(), photos().end(), std::pair(path, PhotoId{0}));
       at != photos().end() && at->first.starts_with(path); ++at) {
    if (is_under(at->first, path)) found.push_back(at->second);
  }
  return found;
}

std::optional<PhotoId> Index::find(const std::string& path) const {
  const std::string known = index_path(path, state_->commit.manifest.folders);
  const std::vector<PhotoId> found = photos_at(known);
  return !found.empty() && snapshot_of(*this).path(found[0]) == known ? std::optional(found[0])
                                                                      : std::nullopt;
}

std::vector<PhotoId> Index::candidates(const SearchOptions& options) const {
  if (options.under.empty()) return snapshot_of(*this).photos();
  const std::string folder = index_path(options.under, state_->commit.manifest.folders);
  std::vector<PhotoId> found = photos_at(folder);
  if (found.empty())
    throw Error(fmt::format("no indexed photo lies in {}", folder),
                worded("check --under, or index that folder"));
  return found;
}

IndexedPhoto Index::photo(PhotoId photo) const {
  const Snapshot& snapshot = snapshot_of(*this);
  if (photo >= snapshot.id_count()) throw UsageError(fmt::format("the index has no photo {}", photo));
  return {snapshot.path(photo), snapshot.identity(photo).size, snapshot.identity(photo).content};
}

std::string Index::read(PhotoId photo) const {
  const IndexedPhoto indexed = this->photo(photo);
  const PhotoFile file(indexed.path);
  if (checksum(file.bytes()) != indexed.checksum)
    throw ChangedPhoto(indexed.path + " has changed since it was indexed", worded("run bow-build-index"));
  return std::string(file.bytes());
}

}  // namespace bow
