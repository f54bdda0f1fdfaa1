#include "bow/invindex/read/snapshot.h"

#include <algorithm>

#include "bow/invindex/format/damage.h"

namespace bow {

std::shared_ptr<const Segment> open_segment(const Models& models, uint64_t id) {
  require_present(models.segment_file(id));
  auto segment = std::make_shared<const Segment>(models.segment_file(id));
  if (segment->id() != id) segment->damaged("it is another segment");
  return segment;
}

LiveSegment::LiveSegment(std::shared_ptr<const Segment> segment, SegmentRef ref)
    : segment(std::move(segment)), ref(std::move(ref)) {
  if (this->ref.removed.empty()) return;
  removed.resize(kMaxSegmentPhotos + 1);
  for (const LocalId photo : this->ref.removed) {
    if (photo >= this->segment->size() || removed[photo]++ != 0)
      this->segment->damaged("it lacks a removed photo");
  }
}

std::string LiveSegment::path(size_t photo) const {
  std::string path(segment->stored_path(photo));
  for (const Move& move : ref.moves) move.apply(path);
  return path;
}

Snapshot::Snapshot(std::shared_ptr<const Vocabulary> vocabulary, std::vector<LiveSegment> parts)
    : vocabulary_(std::move(vocabulary)), parts_(std::move(parts)) {
  for (LiveSegment& part : parts_) {
    part.first = static_cast<PhotoId>(id_count_);
    id_count_ += part.segment->size();
    size_ += part.live();
  }
}

std::vector<PhotoId> Snapshot::photos() const {
  std::vector<PhotoId> live;
  live.reserve(size_);
  for_each_photo([&](PhotoId photo) { live.push_back(photo); });
  return live;
}

const LiveSegment& Snapshot::segment_of(PhotoId photo) const {
  return *(std::partition_point(parts_.begin(), parts_.end(),
                                [&](const LiveSegment& part) { return part.first <= photo; }) -
           1);
}

std::string Snapshot::path(PhotoId photo) const {
  const LiveSegment& part = segment_of(photo);
  return part.path(photo - part.first);
}

const Identity& Snapshot::identity(PhotoId photo) const {
  const LiveSegment& part = segment_of(photo);
  return part.segment->identity(photo - part.first);
}

const Appearance& Snapshot::appearance(PhotoId photo) const {
  const LiveSegment& part = segment_of(photo);
  return part.segment->appearance(photo - part.first);
}

LocalFeatures Snapshot::layout(PhotoId photo) const {
  const LiveSegment& part = segment_of(photo);
  const std::string_view packed = part.segment->layout(photo - part.first);
  try {
    return unpack_features(packed, vocabulary_->size());
  } catch (const DamageError& error) {
    part.segment->damaged(error.what());
  }
}

Bag Snapshot::bag(PhotoId photo) const {
  const LiveSegment& part = segment_of(photo);
  const Segment& segment = *part.segment;
  const size_t local = photo - part.first;
  Bag bag{layout(photo).words, {}, {}};
  for (const WordId word : bag.words) {
    const auto photos = segment.photos_with(word);
    const auto found = std::lower_bound(photos.begin(), photos.end(), local);
    if (found == photos.end() || *found != local)
      segment.damaged("a photo is missing from the list of its word");
    bag.counts.push_back(segment.counts_of(word)[found - photos.begin()]);
    bag.signatures.push_back(segment.signatures_of(word)[found - photos.begin()]);
  }
  return bag;
}

PhotoRecord Snapshot::record(PhotoId photo) const {
  return {path(photo), identity(photo), bag(photo), pack_features(layout(photo)), appearance(photo)};
}

size_t Snapshot::photos_with(WordId word) const {
  size_t count = 0;
  for (const LiveSegment& part : parts_) {
    count += part.segment->list_size(word);
    if (part.removed.empty()) continue;
    for (const LocalId photo : part.segment->photos_with(word)) count -= part.removed[photo];
  }
  return count;
}

Snapshot Snapshot::without(std::span<const PhotoId> photos) const {
  std::vector<LiveSegment> parts;
  for (const LiveSegment& part : parts_) {
    SegmentRef ref = part.ref;
    for (const PhotoId photo : photos) {
      if (photo - part.first < part.segment->size())
        ref.removed.push_back(static_cast<LocalId>(photo - part.first));
    }
    std::sort(ref.removed.begin(), ref.removed.end());
    ref.removed.erase(std::unique(ref.removed.begin(), ref.removed.end()), ref.removed.end());
    parts.emplace_back(part.segment, std::move(ref));
  }
  return {vocabulary_, std::move(parts)};
}

std::vector<std::pair<std::string, PhotoId>> photos_by_path(const Snapshot& snapshot) {
  std::vector<std::pair<std::string, PhotoId>> photos;
  photos.reserve(snapshot.size());
  for (const PhotoId photo : snapshot.photos()) photos.emplace_back(snapshot.path(photo), photo);
  // Segments are written in order of path, and a merge sort makes use of that.
  if (!std::is_sorted(photos.begin(), photos.end())) std::stable_sort(photos.begin(), photos.end());
  return photos;
}

}  // namespace bow
