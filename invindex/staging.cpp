#include "bow/invindex/staging.h"

#include <utility>

#include "bow/extract/media/media_file.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/read/commit.h"
#include "bow/invindex/sync/synchronise.h"
#include "bow/invindex/write/crash_journal.h"

namespace bow {

namespace {

/// The most items in one staged segment. This bounds the memory of a worker that is given long files.
constexpr size_t kMostStagedItems = 8192;

}  // namespace

std::shared_ptr<const Vocabulary> target_vocabulary(const Models& models) {
  const auto trained = models.trained_vocabulary();
  if (!fs::exists(models.manifest_file())) return trained ? trained : builtin_vocabulary();
  const Manifest manifest = load_manifest(models.manifest_file(), read_manifest_bytes(models));
  const auto own = open_vocabulary(models, manifest.generations.back().vocabulary);
  return trained ? with_compactness(trained, own->is_compact()) : own;
}

void begin_update(const Models& models, const Update& update, const Monitor& monitor) {
  commit_generation(WriteLock(models), update, monitor);
}

size_t stage_photos(const Models& models, const Vocabulary& vocabulary, std::span<const std::string> photos,
                    const Monitor& monitor) {
  const CrashJournal journal(models, {photos.begin(), photos.end()});
  const Monitor guarded = journal.guarding(monitor);
  const Places places = committed_places(models);
  const auto embedder = embedder_of(places.embedding);
  make_folder(models.staging());
  std::vector<FileRecord> records;
  size_t items = 0;
  size_t count = 0;
  const auto write = [&] {
    count += records.size();
    items = 0;
    if (!records.empty())
      write_segment(models.staging(), vocabulary, std::exchange(records, {}), places.embedding.id());
  };
  const auto read = [&](size_t i, const FileProgress& progress) -> Finish {
    const auto record = std::make_shared<FileRecord>();
    try {
      guarded.reading(photos[i]);
      const MediaFile file(photos[i]);
      if (includes(places.kinds, file.kind()))
        *record = analyse_file(file, file.checksum(), vocabulary, embedder.get(), progress);
      record->row = {kSystemRoot, rest_under(absolute_path(photos[i]), "/"), file.stamp(), file.size()};
    } catch (const PhotoError&) {
      record->items.clear();
    }
    return [&, record] {
      if (record->items.empty() || !record->defect.empty()) return;
      if (items > 0 && items + record->items.size() > kMostStagedItems) write();
      items += record->items.size();
      records.push_back(std::move(*record));
    };
  };
  for_each_file(
      photos.size(), [&](size_t i) { return photos[i]; }, read, monitor);
  monitor.throw_if_cancelled();
  write();
  return count;
}

}  // namespace bow
