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
      segment->check();
      segments.push_back(std::move(segment));
    } catch (const DamageError&) {
      fs::remove(entry.path(), error);
    }
  }
  return segments;
}

size_t publish_staged(Writer& writer, size_t generation) {
  const Models& models = writer.models();
  const auto segments = staged_segments(models, writer.generations[generation].vocabulary());
  if (segments.empty()) return 0;
  const size_t before = writer.generations[generation].size();
  const size_t first_staged = writer.generations[generation].id_count();
  // Linked, and unlinked only after the commit, so that a kill in between loses no work.
  for (const auto& segment : segments) {
    const fs::path file = models.segment_file(segment->id());
    if (fs::exists(file)) continue;  // it was published, and only the unlinking was cut short
    std::error_code no_links;
    fs::create_hard_link(models.staging() / file.filename(), file, no_links);
    if (no_links) fs::rename(models.staging() / file.filename(), file);
    writer.attach(generation, file);
  }

  // A staged photo counts if the file is still as it was read, and then it replaces any other of its path.
  const Snapshot& all = writer.generations[generation];
  std::vector<PhotoId> surplus;
  const std::pair<std::string, PhotoId>* kept = nullptr;
  const auto photos = photos_by_path(all);
  for (const auto& photo : photos) {
    const bool staged = photo.second >= first_staged;
    if (staged &&
        (stamp_of(photo.first) != all.identity(photo.second).stamp ||
         nearest_cover(writer.excluded, photo.first) > nearest_cover(writer.folders, photo.first))) {
      surplus.push_back(photo.second);
      continue;
    }
    if (kept != nullptr && kept->first == photo.first) surplus.push_back(kept->second);
    kept = &photo;
  }
  writer.remove(generation, surplus);
  writer.commit();
  for (const auto& segment : segments) fs::remove(models.staging() / segment_name(segment->id()));
  return writer.generations[generation].size() - before;
}

}  // namespace bow
