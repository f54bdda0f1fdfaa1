#include "bow/tools/serve/collection.h"

#include <fmt/core.h>

#include "bow/tools/serve/http.h"

namespace bow::serve {
namespace {

/// The first photo whose path does not sort before `path`.
const std::pair<std::string, PhotoId>* first_from(const Index* index, const std::string& path) {
  if (index == nullptr) return nullptr;
  const auto& photos = index->photos();
  const auto found = std::lower_bound(photos.begin(), photos.end(), std::pair(path, PhotoId{0}));
  return found == photos.end() ? nullptr : &*found;
}

}  // namespace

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

std::optional<PhotoId> find_exactly(const Index* index, const std::string& path) {
  const auto* photo = first_from(index, path);
  return photo != nullptr && photo->first == path ? std::optional(photo->second) : std::nullopt;
}

PhotoId require_photo(const Index* index, const std::string& path) {
  if (const auto photo = find_exactly(index, path)) return *photo;
  throw HttpError(404, fmt::format("{} is not in the index; give a path as /api/images lists it", path));
}

void require_folder(const Index* index, const std::string& folder) {
  const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
  const auto* photo = first_from(index, prefix);
  if (photo == nullptr || !photo->first.starts_with(prefix)) {
    throw HttpError(
        404, fmt::format("no indexed photo lies in {}; give the start of a path in /api/images", folder));
  }
}

}  // namespace bow::serve
