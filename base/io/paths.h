#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace bow {

namespace fs = std::filesystem;

using PathSet = std::set<std::string, std::less<>>;

/// Whether `path` is `folder` or lies inside it. Both are absolute and normal.
inline bool is_under(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

/// Absolute, without `.`, `..` or a last slash. Links stay as they are.
std::string absolute_path(const fs::path& path);

/// As absolute_path, with the links among its folders resolved.
std::string real_path(const fs::path& path);

inline std::string without_extension(const std::string& path) { return fs::path(path).replace_extension(); }

/// The rest of `path` after `folder`, if it lies there, and otherwise all of it.
inline std::string name_under(const std::string& path, const std::string& folder) {
  return is_under(path, folder) && path != folder ? path.substr(folder == "/" ? 1 : folder.size() + 1) : path;
}

/// The inverse of name_under. An empty `name` stands for the folder itself.
inline std::string joined(const std::string& folder, std::string_view name) {
  std::string path = folder;
  if (!name.empty() && folder != "/") path += '/';
  return path.append(name);
}

/// `path` is `folder` or lies in it. Returns the rest of it, which may be empty.
inline std::string rest_under(const std::string& path, const std::string& folder) {
  return path == folder ? "" : name_under(path, folder);
}

/// Where `path` is after the folder `from` has moved to `to`.
inline std::string moved_path(const std::string& path, const std::string& from, const std::string& to) {
  return is_under(path, from) ? joined(to, rest_under(path, from)) : path;
}

/// The path that an index of `folders` knows a file or folder by: as it was given if that lies in one of
/// them, and otherwise without links.
std::string index_path(const std::string& name, const PathSet& folders);

/// The length of the longest of `paths` that is `path` or a folder above it, or zero if there is none.
size_t nearest_cover(const PathSet& paths, std::string_view path);

inline bool covers(const PathSet& paths, std::string_view path) { return nearest_cover(paths, path) > 0; }

/// Whether one of `paths` is `folder` or lies in it.
inline bool holds_any(const std::string& folder, const PathSet& paths) {
  const auto next = paths.lower_bound(folder == "/" ? folder : folder + '/');
  return paths.contains(folder) || (next != paths.end() && is_under(*next, folder));
}

}  // namespace bow
