#include "bow/base/io/paths.h"

#include <algorithm>

#include "bow/base/error.h"

namespace bow {
namespace {

/// An absolute path works even if the current folder has been deleted.
fs::path from_root(const fs::path& path) { return path.is_absolute() ? path : fs::current_path() / path; }

}  // namespace

std::string absolute_path(const fs::path& path) {
  std::string text = from_root(path).lexically_normal().string();
  if (text.size() > 1 && text.back() == '/') text.pop_back();
  return text;
}

std::string real_path(const fs::path& path) {
  const fs::path whole = from_root(path);
  std::error_code error;
  const fs::path real = fs::is_directory(whole, error)
                            ? fs::canonical(whole, error)
                            : fs::weakly_canonical(whole.parent_path(), error) / whole.filename();
  return absolute_path(error ? whole : real);
}

std::string index_path(const std::string& name, const PathSet& folders) {
  if (name.empty()) throw UsageError("a path is empty", "name a file or folder");
  // A ".." that follows a link leads to the parent of the link's target, so it cannot be removed as text.
  const fs::path given(name);
  const bool climbs = std::find(given.begin(), given.end(), "..") != given.end();
  std::string path = climbs ? real_path(name) : absolute_path(name);
  return covers(folders, path) ? path : real_path(name);
}

size_t nearest_cover(const PathSet& paths, std::string_view path) {
  for (; !paths.empty() && !path.empty(); path = path.substr(0, path.rfind('/'))) {
    if (paths.contains(path)) return path.size();
    if (path.find('/') == std::string_view::npos) break;
  }
  return paths.count("/");
}

}  // namespace bow
