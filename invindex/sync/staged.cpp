#include "bow/invindex/sync/staged.h"

#include "bow/invindex/read/commit.h"

namespace bow {

std::vector<std::shared_ptr<const Segment>> staged_segments(const Models& models,
                                                            const Vocabulary& vocabulary) {
  std::vector<std::shared_ptr<const Segment>> segments;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(models.staging(), error)) {
    if (!entry.path().filename().native().starts_with("segment-")) {
      // Workers hold no lock, so only its age shows that an unfinished file's writer has died.
      const bool old =
          entry.last_write_time(error) < fs::file_time_type::clock::now() - std::chrono::hours(24);
      if (old && entry.path().native().ends_with(AtomicFile::kSuffix)) fs::remove(entry.path(), error);
      continue;
    }
    try {
      auto segment = std::make_shared<const Segment>(entry.path());
      if (entry.path().filename() != segment_name(segment->id())) segment->damaged("it is another segment");
      require_vocabulary(*segment, vocabulary);
      segment->storage()->check();
      segments.push_back(std::move(segment));
    } catch (const DamageError&) {
      fs::remove(entry.path(), error);
    }
  }
  return segments;
}

std::vector<IndexedFile> staged_files(std::span<const std::shared_ptr<const Segment>> segments,
                                      const Snapshot& generation) {
  std::vector<LiveSegment> parts;
  for (const auto& segment : segments) parts.push_back(new_live_segment(segment));
  return generation.with_parts(std::move(parts)).files();
}

size_t publish_staged(Writer& writer, size_t generation,
                      std::span<const std::shared_ptr<const Segment>> segments, const Changes& changes) {
  if (segments.empty()) return 0;
  const Models& models = writer.models();
  Snapshot& snapshot = writer.generations[generation];
  const FileId first_staged = snapshot.file_id_count();
  // Linked, and unlinked only after the commit, so that a kill in between loses no work.
  for (const auto& segment : segments) {
    const fs::path file = models.segment_file(segment->id());
    if (fs::exists(file)) continue;  // it was published, and only the unlinking was cut short
    std::error_code no_links;
    fs::create_hard_link(models.staging() / file.filename(), file, no_links);
    if (no_links) fs::rename(models.staging() / file.filename(), file);
    writer.attach(generation, file);
  }

  // A staged file counts if it is still as it was read, and then it replaces the indexed one of its path.
  RowChanges rows;
  std::vector<FileId> surplus;
  size_t added = 0;
  const Changes::ToRead* last_taken = nullptr;
  for (const IndexedFile& staged : snapshot.files()) {
    if (staged.id < first_staged) continue;
    const auto job = std::ranges::lower_bound(
        changes.to_read, staged.path, {},
        [](const Changes::ToRead& job) -> const std::string& { return job.file.path; });
    if (job == changes.to_read.end() || job->file.path != staged.path || job->file.stamp != staged.stamp ||
        &*job == last_taken) {
      surplus.push_back(staged.id);
      continue;
    }
    last_taken = &*job;
    rows.emplace_back(staged.id, job->row);
    if (job->indexed) surplus.push_back(job->indexed->id);
    added += static_cast<size_t>(!job->indexed);
  }
  snapshot = snapshot.with_rows(rows).without(surplus);
  writer.commit();
  for (const auto& segment : segments) fs::remove(models.staging() / segment_name(segment->id()));
  return added;
}

}  // namespace bow
