#include "bow/search/duplicates/companions.h"

#include <fmt/format.h>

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
  const auto add_if_there = [&](const fs::path& name) {
    const fs::path folder = fs::path(path).parent_path();
    if (folders_.at(folder).contains(folder / name)) paths.push_back(folder / name);
  };
  const std::string name = fs::path(path).filename();
  const std::string stem = without_extension(name);
  // A Mac keeps a file's tags like this on a foreign disk.
  add_if_there("._" + name);
  // Google Takeout puts the number of a(1).jpg after its extension.
  if (const size_t number = stem.rfind('('); number != std::string::npos && stem.ends_with(')')) {
    const std::string plain = stem.substr(0, number) + name.substr(stem.size());
    for (const char* middle : {"", ".supplemental-metadata"})
      add_if_there(fmt::format("{}{}{}.json", plain, middle, stem.substr(number)));
  }
  // An iPhone keeps the original adjustments of IMG_1234 like this.
  if (with_shared && stem.starts_with("IMG_")) add_if_there("IMG_O" + stem.substr(4) + ".AAE");
  return paths;
}

}  // namespace bow
