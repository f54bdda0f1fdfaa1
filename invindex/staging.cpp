#include "bow/invindex/staging.h"

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/extract/formats/photo_file.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/read/commit.h"
#include "bow/invindex/sync/synchronise.h"
#include "bow/invindex/write/crash_journal.h"

namespace bow {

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
  std::vector<FileRecord> records(photos.size());
  parallel_for(photos.size(), [&](size_t i) {
    monitor.throw_if_cancelled();
    try {
      const FileStatus status = status_of(photos[i]);
      guarded.reading(photos[i]);
      records[i] = analyse_file(PhotoFile(photos[i]).bytes(), vocabulary);
      records[i].row = {kSystemRoot, rest_under(absolute_path(photos[i]), "/"), status.stamp, status.bytes};
    } catch (const PhotoError&) {
      records[i].items.clear();
    }
  });
  std::erase_if(records, [](const FileRecord& record) { return record.items.empty(); });
  const size_t count = records.size();
  make_folder(models.staging());
  if (count > 0) write_segment(models.staging(), vocabulary, std::move(records));
  return count;
}

}  // namespace bow
