#include "bow/invindex/staging.h"

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/extract/formats/photo_file.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/read/commit.h"
#include "bow/invindex/sync/compare.h"

namespace bow {

std::shared_ptr<const Vocabulary> target_vocabulary(const Models& models) {
  if (auto trained = models.trained_vocabulary()) return trained;
  if (!fs::exists(models.manifest_file())) return builtin_vocabulary();
  return open_commit(models).snapshot.shared_vocabulary();
}

size_t stage_photos(const Models& models, const Vocabulary& vocabulary, std::span<const std::string> photos,
                    const Monitor& monitor) {
  std::vector<PhotoRecord> records(photos.size());
  parallel_for(photos.size(), [&](size_t i) {
    monitor.throw_if_cancelled();
    try {
      const uint64_t stamp = stamp_of(photos[i]);
      records[i] = analyse_photo(PhotoFile(photos[i]).bytes(), vocabulary);
      records[i].path = photos[i];
      records[i].identity.stamp = stamp;
    } catch (const PhotoError&) {
      records[i].path.clear();
    }
  });
  std::erase_if(records, [](const PhotoRecord& record) { return record.path.empty(); });
  const size_t count = records.size();
  make_folder(models.staging());
  if (count > 0) write_segment(models.staging(), vocabulary, std::move(records));
  return count;
}

}  // namespace bow
