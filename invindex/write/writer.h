#pragma once

#include "bow/base/monitor.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/read/snapshot.h"
#include "bow/invindex/write/write_lock.h"

namespace bow {

/// The files of a segment that are not removed.
Selection live_files(const LiveSegment& part);

/// The one writer of a models folder. Nothing that it changes is seen, or lasts, until commit().
class Writer {
 public:
  /// `lock` must outlive it. Damaged files are set aside, and their photos are listed in Places::lost.
  Writer(const WriteLock& lock, const Monitor& monitor);

  const Models& models() const { return models_; }
  const std::shared_ptr<const Vocabulary>& trained_vocabulary() const { return trained_; }
  bool found_damage() const { return found_damage_; }

  /// Writes `records` as a segment of a generation. The ids of its other files and items stay.
  void add(size_t generation, std::vector<FileRecord> records);
  /// Takes in a segment that lies in the index folder already.
  void attach(size_t generation, const fs::path& file);
  /// Puts a segment made of `selection` in the place of one part of a generation, and commits.
  void replace(size_t generation, size_t part, const Selection& selection);

  /// Merges small segments and sheds removed photos, which changes ids. Commits after each step.
  void tidy(const Monitor& monitor);

  void commit();

  const Places& places() const { return places_; }
  /// The paths of all generations follow the new roots.
  void set_places(Places places);

  std::vector<Snapshot> generations;  ///< empty before the first commit

 private:
  const Models& models_;
  Places places_;
  std::shared_ptr<const Vocabulary> trained_;
  std::string committed_;  ///< the bytes of the manifest and of its copy
  bool found_damage_ = false;

  LiveSegment write_merged(const Snapshot& snapshot, std::span<const Selection> selections) const;
  void commit_parts(Snapshot& snapshot, std::vector<LiveSegment> parts);
  Snapshot with_tables_written(const Snapshot& snapshot) const;
  void sweep() const;
};

}  // namespace bow
