#include "bow/invindex/write/writer.h"

#include <algorithm>

#include "bow/base/support/random.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/read/derived.h"
#include "bow/invindex/write/merge_policy.h"
#include "bow/invindex/write/repair.h"

namespace bow {
namespace {

LiveSegment open_live_segment(const fs::path& file) {
  return new_live_segment(std::make_shared<const Segment>(file));
}

}  // namespace

Selection live_files(const LiveSegment& part) {
  Selection selection{part.segment.get(), {}, {}};
  for (size_t file = 0; file < part.segment->files(); ++file) {
    if (part.is_removed_file(file)) continue;
    selection.files.push_back(static_cast<LocalId>(file));
    selection.rows.push_back(part.table->row(file));
  }
  return selection;
}

Writer::Writer(const WriteLock& lock, const Monitor& monitor) : models_(lock.models()) {
  Recovery state = recover(models_, monitor);
  places_ = std::move(state.manifest.places);
  generations = std::move(state.generations);
  trained_ = std::move(state.trained);
  committed_ = std::move(state.manifest_bytes);
  found_damage_ = state.found_damage;
  if (!found_damage_) sweep();  // what a killed writer left may be what fills the disk
}

void Writer::add(size_t generation, std::vector<FileRecord> records) {
  if (records.empty()) return;
  attach(generation, write_segment(models_.index(), generations[generation].vocabulary(), std::move(records),
                                   places_.embedding.id()));
}

void Writer::attach(size_t generation, const fs::path& file) {
  std::vector<LiveSegment> parts = generations[generation].parts();
  parts.push_back(open_live_segment(file));
  generations[generation] = generations[generation].with_parts(std::move(parts));
}

void Writer::replace(size_t generation, size_t part, const Selection& selection) {
  Snapshot& snapshot = generations[generation];
  std::vector<LiveSegment> parts = snapshot.parts();
  parts[part] = write_merged(snapshot, {&selection, 1});
  commit_parts(snapshot, std::move(parts));
}

LiveSegment Writer::write_merged(const Snapshot& snapshot, std::span<const Selection> selections) const {
  return open_live_segment(
      write_segment(models_.index(), snapshot.vocabulary(), selections, places_.embedding.id()));
}

/// The new parts were copied from the old ones, so they count only if those were intact.
void Writer::commit_parts(Snapshot& snapshot, std::vector<LiveSegment> parts) {
  snapshot.require_intact();
  snapshot = snapshot.with_parts(std::move(parts));
  commit();
}

void Writer::set_places(Places places) {
  places_ = std::move(places);
  for (Snapshot& snapshot : generations) snapshot = snapshot.with_roots(places_.roots);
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
        } else if (part.live_items > 0) {
          selections.push_back(live_files(part));
        }
      }
      if (!selections.empty()) parts.push_back(write_merged(snapshot, selections));
      commit_parts(snapshot, std::move(parts));
    }
  }
}

/// Gives a file to each table that has changed, or that comes from format 1.
Snapshot Writer::with_tables_written(const Snapshot& snapshot) const {
  std::vector<LiveSegment> parts = snapshot.parts();
  for (LiveSegment& part : parts) {
    if (part.table->storage() != nullptr) continue;
    const uint64_t id = random_id();
    const fs::path file = models_.file_table_file(id);
    SectionWriter out(file, kFileTableFile,
                      {id, part.segment->id(), static_cast<uint32_t>(part.segment->files()), 0, 0},
                      kFileTableSections);
    write_file_rows(out, part.rows());
    out.commit();
    part.ref.file_table = {id, stamp_of(file)};
    part.table = open_file_table(models_, *part.segment, part.ref, {});
  }
  snapshot.require_intact();
  return snapshot.with_parts(std::move(parts));
}

void Writer::commit() {
  Manifest manifest{.home = models_.root().string(), .places = places_, .generations = {}};
  for (Snapshot& snapshot : generations) {
    snapshot = with_tables_written(snapshot);
    const Vocabulary& vocabulary = snapshot.vocabulary();
    const fs::path file = models_.vocabulary_file(vocabulary.id());
    if (committed_.empty() || !fs::exists(file)) write_atomically(file, vocabulary.save());
    Generation& generation =
        manifest.generations.emplace_back(Generation{vocabulary.id(), snapshot.analysis(), {}});
    for (const LiveSegment& part : snapshot.parts()) generation.segments.push_back(part.ref);
  }
  std::string bytes = save_manifest(manifest);
  if (bytes == committed_) return;
  // Both are written before either takes effect, so that a full disk cannot make them differ.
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
    for (const LiveSegment& part : snapshot.parts())
      used.insert(
          {models_.segment_file(part.ref.segment.id), models_.file_table_file(part.ref.file_table.id)});
  }
  const std::string current = Derived::prefix_for(committed_);
  for (const fs::directory_entry& entry : fs::directory_iterator(models_.index())) {
    const std::string name = entry.path().filename().string();
    const bool ours =
        name.ends_with(AtomicFile::kSuffix) ||
        (name.starts_with(Derived::kPrefix) && !name.starts_with(current)) ||
        (name.ends_with(".bow") &&
         (name.starts_with("segment-") || name.starts_with("files-") || name.starts_with("vocabulary-")));
    std::error_code error;
    if (ours && !used.contains(entry.path())) fs::remove(entry.path(), error);
  }
}

}  // namespace bow
