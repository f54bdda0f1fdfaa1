#include "bow/tools/serve/changes.h"

#include <fmt/format.h>

#include "bow/base/support/wording.h"
#include "bow/invindex/update.h"
#include "bow/invindex/uploads.h"

namespace bow::serve {

Change add_upload(Collection& collection, const std::string& name, std::string_view bytes) {
  const Models& models = collection.models();
  const Upload upload = store_upload(models, name, bytes);
  const std::string& path = upload.path;
  Monitor monitor;
  monitor.skipped = [&](const std::string& skipped, const std::string& reason) {
    if (skipped == path) throw PhotoError(fmt::format("cannot add {}: {}", name, reason));
  };
  try {
    const UpdateReport report = update_index(models, {{path}, {}, false}, monitor);
    return {path, report.photos, report.added + report.refreshed > 0};
  } catch (const std::exception&) {
    withdraw_uploads(models, {&upload, 1});
    throw;
  }
}

Change remove_photo(Collection& collection, const std::string& path) {
  const Models& models = collection.models();
  require_photo(collection.latest().get(), path);
  const UpdateReport report = update_index(models, {{}, {path}, false});
  if (report.removed == 0)
    throw Error(fmt::format("cannot remove {}: the index or its folders have changed", path),
                worded("run bow-build-index"));
  if (is_upload(models, path)) fs::remove(path);
  return {path, report.photos, true};
}

bool is_upload(const Models& models, const std::string& path) {
  // A link in the uploads folder may lead to a user's own photos.
  return is_under(path, models.uploads().native()) && real_path(path) == path;
}

}  // namespace bow::serve
