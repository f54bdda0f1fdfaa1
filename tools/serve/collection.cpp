#include "bow/tools/serve/collection.h"

#include <fmt/format.h>

#include "bow/base/io/bytes.h"
#include "bow/base/support/wording.h"
#include "bow/tools/serve/http.h"

namespace bow::serve {
std::shared_ptr<const Index> Collection::latest() {
  std::shared_ptr<const Index> outdated;  // unmapping deleted segments is slow, so it ends after the lock
  const std::lock_guard lock(mutex_);
  outdated = index_;
  try {
    if (!index_ || !index_->is_current()) index_ = std::make_shared<const Index>(models_, index_.get());
  } catch (const NoIndex&) {
    index_.reset();
  }
  return index_;
}

PhotoId require_photo(const Index* index, const std::string& path) {
  const auto found = index != nullptr ? index->photos_at(path) : std::vector<PhotoId>();
  if (!found.empty() && index->snapshot().path(found[0]) == path) return found[0];
  throw HttpError(404, fmt::format("{} is not in the index", path), "give a path as /api/images lists it");
}

void require_folder(const Index* index, const std::string& folder) {
  const std::string path =
      folder.size() > 1 && folder.ends_with('/') ? folder.substr(0, folder.size() - 1) : folder;
  if (index == nullptr || index->photos_at(path).empty()) {
    throw HttpError(404, fmt::format("no indexed photo lies in {}", folder),
                    "give the start of a path in /api/images");
  }
}

void require_unchanged(const Index& index, PhotoId photo, std::string_view bytes) {
  if (checksum(bytes) != index.snapshot().identity(photo).content)
    throw HttpError(404, fmt::format("{} has changed since it was indexed", index.snapshot().path(photo)),
                    worded("run bow-build-index"));
}

}  // namespace bow::serve
