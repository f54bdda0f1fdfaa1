#pragma once

#include <memory>

#include "bow/invindex/format/local_features.h"
#include "bow/invindex/format/manifest.h"
#include "bow/invindex/format/segment.h"
#include "bow/invindex/models.h"

namespace bow {

/// A photo's number within one snapshot. Removed photos keep theirs until a merge.
using PhotoId = uint32_t;

/// Throws DamageError for a file that is missing or is not the one meant.
std::shared_ptr<const Segment> open_segment(const Models& models, uint64_t id);

/// A segment as one commit sees it.
struct LiveSegment {
  LiveSegment(std::shared_ptr<const Segment> segment, SegmentRef ref);

  size_t live() const { return segment->size() - ref.removed.size(); }
  bool is_removed(LocalId photo) const { return !removed.empty() && removed[photo] != 0; }
  std::string path(size_t photo) const;

  std::shared_ptr<const Segment> segment;
  SegmentRef ref;
  PhotoId first = 0;
  std::vector<uint8_t> removed;  ///< for every possible LocalId, or empty if none is
};

/// The photos of one generation at one commit. Its files may be deleted while it is in use.
class Snapshot {
 public:
  Snapshot(std::shared_ptr<const Vocabulary> vocabulary, std::vector<LiveSegment> parts);

  const Vocabulary& vocabulary() const { return *vocabulary_; }
  const std::shared_ptr<const Vocabulary>& shared_vocabulary() const { return vocabulary_; }
  const std::vector<LiveSegment>& parts() const { return parts_; }

  /// One past the last PhotoId.
  size_t id_count() const { return id_count_; }
  /// The photos that are not removed.
  size_t size() const { return size_; }
  std::vector<PhotoId> photos() const;
  template <class Visit>
  void for_each_photo(const Visit& visit) const {
    for (const LiveSegment& part : parts_) {
      for (size_t photo = 0; photo < part.segment->size(); ++photo) {
        if (!part.is_removed(static_cast<LocalId>(photo))) visit(static_cast<PhotoId>(part.first + photo));
      }
    }
  }

  const LiveSegment& segment_of(PhotoId photo) const;
  std::string path(PhotoId photo) const;
  const Identity& identity(PhotoId photo) const;
  const Appearance& appearance(PhotoId photo) const;
  LocalFeatures layout(PhotoId photo) const;
  /// Gathered from the posting lists.
  Bag bag(PhotoId photo) const;
  PhotoRecord record(PhotoId photo) const;

  /// How many live photos have `word`.
  size_t photos_with(WordId word) const;

  /// The same photos less `photos`. The ids stay.
  Snapshot without(std::span<const PhotoId> photos) const;

 private:
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<LiveSegment> parts_;
  size_t id_count_ = 0;
  size_t size_ = 0;
};

/// The live photos with their paths, sorted by path.
std::vector<std::pair<std::string, PhotoId>> photos_by_path(const Snapshot& snapshot);

}  // namespace bow
