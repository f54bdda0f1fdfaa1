#pragma once

#include "bow/base/monitor.h"
#include "bow/extract/formats/folder_listing.h"
#include "bow/invindex/read/snapshot.h"
#include "bow/invindex/write/write_lock.h"

namespace bow {

/// The one writer of a models folder. Nothing that it changes is seen, or lasts, until commit().
class Writer {
 public:
  /// `lock` must outlive it. Damaged files are set aside, and their photos are listed in `lost`.
  Writer(const WriteLock& lock, const Monitor& monitor);

  const Models& models() const { return models_; }
  const std::shared_ptr<const Vocabulary>& trained_vocabulary() const { return trained_; }
  bool found_damage() const { return found_damage_; }

  /// Writes `records` as a segment of a generation. The ids of its other photos stay.
  void add(size_t generation, std::vector<PhotoRecord> records);
  /// Takes in a segment that lies in the index folder already.
  void attach(size_t generation, const fs::path& file);
  void remove(size_t generation, std::span<const PhotoId> photos);
  /// Merges small segments and sheds removed photos, which changes ids. Commits after each step.
  void tidy(const Monitor& monitor);

  void commit();

  // As in Manifest.
  PathSet folders;
  PathSet mounts;
  PathSet excluded;
  PathSet lost;
  std::vector<Snapshot> generations;  ///< empty before the first commit

 private:
  const Models& models_;
  std::shared_ptr<const Vocabulary> trained_;
  std::string committed_;  ///< the bytes of the manifest and of its copy
  bool found_damage_ = false;

  void sweep() const;
};

}  // namespace bow
