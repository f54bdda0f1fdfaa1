// Opening an index, and looking its photos up. index_query.cpp and index_search.cpp have the rest.

#include "bow/search/index.h"

#include <algorithm>

#include "bow/base/support/wording.h"
#include "bow/invindex/read/describe.h"
#include "bow/invindex/sync/fingerprint.h"
#include "bow/search/index_state.h"
#include "bow/search/query_source.h"

namespace bow {

Index::Index(Models models, const Index* earlier)
    : state_(std::make_shared<const IndexState>(std::move(models),
                                                earlier != nullptr ? earlier->state_.get() : nullptr)) {}

bool Index::is_current() const {
  return read_manifest_bytes(models()) == state_->commit.manifest_bytes &&
         stamp_of(models().labels_file()) == state_->labels_stamp && snapshot_of(*this).is_intact();
}

uint64_t Index::commit_id() const { return checksum(state_->commit.manifest_bytes); }

const Models& Index::models() const { return state_->models; }

size_t Index::size() const { return snapshot_of(*this).file_count(); }

IndexInfo Index::info(Interface interface) const {
  return describe_index(models(), state_->commit, interface);
}

const std::vector<std::pair<std::string, ItemId>>& Index::photos() const { return state_->photos(); }

std::vector<ItemId> Index::photos_at(const std::string& path) const { return items_under(photos(), path); }

std::optional<ItemId> Index::find(const std::string& path) const {
  return find_exact(known_path(*this, path));
}

std::optional<ItemId> Index::find_exact(const std::string& path) const {
  const std::vector<ItemId> found = items_at(photos(), path);
  if (found.empty()) return std::nullopt;
  // Of the drives that take turns at a mount point, the one that is plugged in is meant.
  const auto is_there = [&](ItemId item) { return is_at(snapshot_of(*this).file_of(item), path); };
  const auto there = found.size() > 1 ? std::ranges::find_if(found, is_there) : found.end();
  return there != found.end() ? *there : found[0];
}

std::optional<ItemId> Index::find_id(const std::string& id) const {
  for (const ItemId file : state_->labels().files_with("id", id)) {
    if (state_->labels().entry_of(file)->id == id) return file;
  }
  return std::nullopt;
}

std::vector<ItemId> Index::candidates(const SearchOptions& options) const {
  const Snapshot& snapshot = snapshot_of(*this);
  if (options.under.empty() && options.where.empty()) return snapshot.items();
  // The folders are one condition, and each key is another. `met` counts the conditions that a file has met,
  // and stops at the first that it fails.
  std::vector<uint32_t> met(snapshot.id_count());
  uint32_t conditions = 0;
  const auto admit = [&](std::span<const ItemId> files) {
    for (const ItemId file : files) met[file] += static_cast<uint32_t>(met[file] == conditions);
  };
  for (const std::string& folder : options.under) admit(photos_under(*this, folder, option_name("under")));
  conditions += static_cast<uint32_t>(!options.under.empty());
  for (auto label = options.where.begin(); label != options.where.end(); ++conditions) {
    for (const auto end = options.where.upper_bound(label->first); label != end; ++label)
      admit(state_->labels().files_with(label->first, label->second));
  }
  std::vector<ItemId> found;
  const bool has_only_photos = snapshot.holds_only_photos();
  for (ItemId file = 0; file < met.size(); ++file) {
    if (met[file] != conditions) continue;
    for (ItemId item = file, end = has_only_photos ? file + 1 : snapshot.items_of_file(file).second;
         item < end; ++item)
      found.push_back(item);
  }
  return found;
}

std::vector<ItemId> files_of(const Index& index, const Answer& answer) {
  std::vector<ItemId> files;
  std::set<ItemId> seen;
  for (const Result& result : answer.results) {
    const ItemId file = snapshot_of(index).items_of_file(result.photo).first;
    if (seen.insert(file).second) files.push_back(file);
  }
  return files;
}

std::string common_folder(const Index& index) {
  const auto& photos = index.photos();
  fs::path root = fs::path(photos.front().first).parent_path();
  while (!is_under(photos.back().first, root.native())) root = root.parent_path();
  for (const std::string& folder : state_of(index).commit.manifest.places.folders) {
    if (is_under(root.native(), folder)) return folder;
  }
  return root.string();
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
  const ItemLocation location = snapshot.location(photo);
  const uint32_t pages = snapshot.location(snapshot.items_of_file(photo).second - 1).page;
  IndexedPhoto indexed{file.path,     snapshot.item_size(photo), file.content, displaced,
                       location.kind, location.position(),       pages};
  if (const LabelEntry* entry = state_->labels().entry_of(snapshot.items_of_file(photo).first)) {
    indexed.id = entry->id;
    indexed.labels.insert(entry->labels.begin(), entry->labels.end());
  }
  return indexed;
}

bool Index::is_untouched(ItemId photo) const {
  const std::string path = this->photo(photo).path;
  return stamp_of(path) == snapshot_of(*this).file_of(photo).stamp;
}

double Index::duration(ItemId photo) const {
  return this->photo(photo).kind == Kind::kVideo ? snapshot_of(*this).duration(photo) : 0;
}

ItemId Index::part_at(ItemId photo, Position position) const {
  const Snapshot& snapshot = snapshot_of(*this);
  const Kind kind = this->photo(photo).kind;
  const auto [first, end] = snapshot.items_of_file(photo);
  if (position == Position() || (position == Position{1} && kind <= Kind::kRaw)) return photo;
  if (position.time) {
    const uint32_t time = milliseconds_of(*position.time);
    for (const FrameSpan& span : snapshot.timeline(photo)) {
      if (time < span.end || time == span.time) return first + span.frame;
    }
  } else {
    for (ItemId item = first; item < end; ++item) {
      if (snapshot.location(item).page == position.page) return item;
    }
  }
  throw PhotoError(
      fmt::format("the index has no {}{} of it", position.time ? "frame " : "", name_of(position)));
}

std::unique_ptr<MediaFile> open_unchanged(const Index& index, ItemId photo) {
  const IndexedFile indexed = snapshot_of(index).file_of(photo);
  auto file = std::make_unique<MediaFile>(indexed.path);
  // A video is too long to be read through for each frame of it.
  const bool is_same_video = file->kind() == Kind::kVideo && file->stamp() == indexed.stamp;
  if (!is_same_video && file->checksum() != indexed.content)
    throw ChangedPhoto(indexed.path + " has changed since it was indexed", worded("run bow-build-index"));
  return file;
}

Thumbnail Index::thumbnail(ItemId photo, int side, Position position, std::optional<Rect> region) const {
  const Position own = this->photo(photo).position;
  return thumbnail_of(*open_unchanged(*this, photo), side, position == Position() ? own : position, region);
}

std::string Index::read(ItemId photo) const {
  this->photo(photo);  // checks the id
  const std::unique_ptr<MediaFile> file = open_unchanged(*this, photo);
  require_photo_within_limit(file->size());
  std::string bytes(file->size(), '\0');
  bytes.resize(file->read_at(0, bytes));
  return bytes;
}

}  // namespace bow
