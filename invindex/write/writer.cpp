#include "bow/invindex/write/writer.h"

#include <algorithm>

#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/read/derived.h"
#include "bow/invindex/write/merge_policy.h"
#include "bow/invindex/write/repair.h"

namespace bow {
namespace {

LiveSegment open_live_segment(const fs::path& file) {
  auto segment = std::make_shared<const Segment>(file);
  const uint64_t id = segment->id();
  return {std::move(segment), {id, stamp_of(file.string()), {}, {}}};
}

Selection live_photos(const LiveSegment& part) {
  Selection selection{part.segment.get(), {}, {}};
  for (size_t photo = 0; photo < part.segment->size(); ++photo) {
    if (part.is_removed(static_cast<LocalId>(photo))) continue;
    selection.photos.push_back(static_cast<LocalId>(photo));
    selection.paths.push_back(part.path(photo));
  }
  return selection;
}

}  // namespace

Writer::Writer(const WriteLock& lock, const Monitor& monitor) : models_(lock.models()) {
  Recovery state = recover(models_, monitor);
  folders.insert(state.manifest.folders.begin(), state.manifest.folders.end());
  mounts.insert(state.manifest.mounts.begin(), state.manifest.mounts.end());
  excluded.insert(state.manifest.excluded.begin(), state.manifest.excluded.end());
  lost.insert(state.manifest.lost.begin(), state.manifest.lost.end());
  generations = std::move(state.generations);
  trained_ = std::move(state.trained);
  committed_ = std::move(state.manifest_bytes);
  found_damage_ = state.found_damage;
  if (!found_damage_) sweep();  // what a killed writer left may be what fills the disk
}

void Writer::add(size_t generation, std::vector<PhotoRecord> records) {
  if (records.empty()) return;
  attach(generation,
         write_segment(models_.index(), generations[generation].vocabulary(), std::move(records)));
}

void Writer::attach(size_t generation, const fs::path& file) {
  std::vector<LiveSegment> parts = generations[generation].parts();
  parts.push_back(open_live_segment(file));
  generations[generation] = {generations[generation].shared_vocabulary(), std::move(parts)};
}

void Writer::remove(size_t generation, std::span<const PhotoId> photos) {
  if (!photos.empty()) generations[generation] = generations[generation].without(photos);
}

void Writer::tidy(const Monitor& monitor) {
  for (Snapshot& snapshot : generations) {
    for (size_t done = 0; !monitor.cancelled(); ++done) {
      const std::vector<size_t> chosen = choose_merge(snapshot.parts());
      if (chosen.empty()) break;
      monitor.progress("Merging", done, done + std::max<size_t>(1, merges_ahead(snapshot.parts())));
      std::vector<Selection> selections;
      std::vector<LiveSegment> parts;
      for (size_t i = 0; i < snapshot.parts().size(); ++i) {
        const LiveSegment& part = snapshot.parts()[i];
        if (std::find(chosen.begin(), chosen.end(), i) == chosen.end()) {
          parts.push_back(part);
        } else if (part.live() > 0) {
          selections.push_back(live_photos(part));
        }
      }
      if (!selections.empty())
        parts.push_back(open_live_segment(write_segment(models_.index(), snapshot.vocabulary(), selections)));
      snapshot = {snapshot.shared_vocabulary(), std::move(parts)};
      commit();
    }
  }
}

void Writer::commit() {
  const auto list = [](const PathSet& paths) { return std::vector<std::string>(paths.begin(), paths.end()); };
  Manifest manifest{models_.root().string(), list(folders), list(mounts), list(excluded), list(lost), {}};
  for (const Snapshot& snapshot : generations) {
    const Vocabulary& vocabulary = snapshot.vocabulary();
    const fs::path file = models_.vocabulary_file(vocabulary.id());
    if (committed_.empty() || !fs::exists(file)) write_atomically(file, vocabulary.save());
    Generation& generation = manifest.generations.emplace_back(Generation{vocabulary.id(), {}});
    for (const LiveSegment& part : snapshot.parts()) generation.segments.push_back(part.ref);
  }
  std::string bytes = save_manifest(manifest);
  if (bytes == committed_) return;
  // Both are written before either takes effect, so that a full disk cannot part them.
  AtomicFile first(models_.manifest_file());
  AtomicFile copy(models_.manifest_copy());
  first.write_at(0, bytes);
  copy.write_at(0, bytes);
  first.commit();
  copy.commit();
  committed_ = std::move(bytes);
  sweep();
}

/// Deletes the files of ours that the generations do not use.
void Writer::sweep() const {
  std::set<fs::path> used;
  for (const Snapshot& snapshot : generations) {
    used.insert(models_.vocabulary_file(snapshot.vocabulary().id()));
    for (const LiveSegment& part : snapshot.parts()) used.insert(models_.segment_file(part.ref.id));
  }
  const std::string current = Derived::prefix_for(committed_);
  for (const fs::directory_entry& entry : fs::directory_iterator(models_.index())) {
    const std::string name = entry.path().filename().string();
    const bool ours =
        name.ends_with(AtomicFile::kSuffix) ||
        (name.starts_with(Derived::kPrefix) && !name.starts_with(current)) ||
        (name.ends_with(".bow") && (name.starts_with("segment-") || name.starts_with("vocabulary-")));
    std::error_code error;
    if (ours && !used.contains(entry.path())) fs::remove(entry.path(), error);
  }
}

}  // namespace bow
