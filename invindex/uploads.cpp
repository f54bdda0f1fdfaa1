#include "bow/invindex/uploads.h"

#include <fcntl.h>

#include "bow/invindex/write/upload_batch.h"

namespace bow {

Upload store_upload(const Models& models, std::string_view name, std::string_view bytes) {
  const NewUpload upload{std::string(name), bytes};
  check_upload(upload);
  models.create();
  // The lock file marks the folder as ours, so that an upload before the first commit is not taken for a
  // user's own photo.
  if (!fs::exists(models.lock_file())) File(models.lock_file(), O_WRONLY | O_CREAT).sync();
  return UploadBatch(models).store(upload);
}

bool is_upload(const Models& models, const std::string& path) {
  return is_under(path, models.uploads().native()) && real_path(path) == path;
}

}  // namespace bow
