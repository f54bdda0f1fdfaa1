#include "bow/search/duplicates/companions.h"

#include <algorithm>

#include "bow/extract/media/file_kind.h"

namespace bow {

std::vector<std::string> Companions::starting_with(const std::string& stem) {
  const auto [folder, is_new] = folders_.try_emplace(fs::path(stem).parent_path());
  std::error_code error;
  if (is_new) {
    for (fs::directory_iterator entry(folder->first, error); entry != fs::end(entry); entry.increment(error))
      folder->second.insert(entry->path());
  }
  const std::string start = stem + '.';
  std::vector<std::string> paths;
  for (auto at = folder->second.lower_bound(start); at != folder->second.end() && at->starts_with(start);
       ++at)
    paths.push_back(*at);
  return paths;
}

std::vector<std::string> Companions::namesakes_of(const std::string& path) {
  std::vector<std::string> paths = starting_with(without_extension(path));
  std::erase_if(paths, [&](const std::string& other) {
    return other == path || without_extension(other) != without_extension(path) || !kind_by_name(other);
  });
  return paths;
}

std::vector<std::string> Companions::partners_of(const std::string& path) {
  std::vector<std::string> paths = namesakes_of(path);
  std::erase_if(paths, [&](const std::string& other) {
    return kind_by_name(other) == kind_by_name(path) || kind_by_name(other) == Kind::kDocument ||
           kind_by_name(path) == Kind::kDocument;
  });
  return paths;
}

std::vector<std::string> Companions::sidecars_of(const std::string& path, bool with_shared) {
  std::vector<std::string> paths = starting_with(without_extension(path));
  std::erase_if(paths, [&](const std::string& other) {
    const bool is_own = other.starts_with(path + '.');
    return !has_sidecar_name(other) ||
           !(is_own || (with_shared && without_extension(other) == without_extension(path)));
  });
  return paths;
}

}  // namespace bow
