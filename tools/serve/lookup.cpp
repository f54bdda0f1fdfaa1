#include "bow/tools/serve/lookup.h"

#include <fmt/format.h>

#include "bow/tools/serve/http.h"

namespace bow::serve {
namespace {

std::string without_last_slash(const std::string& folder) {
  return folder.size() > 1 && folder.ends_with('/') ? folder.substr(0, folder.size() - 1) : folder;
}

}  // namespace

std::shared_ptr<const Index> latest_if_any(Collection& collection) {
  try {
    return collection.latest();
  } catch (const NoIndex&) {
    return nullptr;
  }
}

ItemId require_photo(const Index* index, const std::string& path) {
  if (const auto found = index != nullptr ? index->find_exact(path) : std::nullopt) return *found;
  throw HttpError(404, fmt::format("{} is not in the index", path), "give a path as /api/images lists it");
}

ItemId require_id(const Index* index, const std::string& id) {
  if (const auto found = index != nullptr ? index->find_id(id) : std::nullopt) return *found;
  throw HttpError(404, fmt::format("no photo has the id {}", id));
}

std::string absolute_folder(const std::string& folder) {
  if (!folder.starts_with('/'))
    throw UsageError(fmt::format("the folder '{}' does not start with /", folder), "give its whole path");
  return without_last_slash(folder);
}

std::string version_of(const IndexedPhoto& photo) { return fmt::format("{:016x}", photo.checksum); }

void require_folder(const Index* index, const std::string& folder) {
  if (index == nullptr || index->photos_at(without_last_slash(folder)).empty()) {
    throw HttpError(404, fmt::format("no indexed photo lies in {}", folder),
                    "give the start of a path in /api/images");
  }
}

}  // namespace bow::serve
