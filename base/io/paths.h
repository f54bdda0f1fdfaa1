#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace bow {

namespace fs = std::filesystem;

/// Whether `path` is `folder` or lies inside it. Both are absolute and normal.
inline bool is_under(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

/// Absolute, without `.`, `..` or a last slash. Links stay as they are.
std::string absolute_path(const fs::path& path);

/// As absolute_path, with the links among its folders resolved.
std::string real_path(const fs::path& path);

/// The rest of `path` after `folder`, if it lies there, and otherwise all of it.
inline std::string name_under(const std::string& path, const std::string& folder) {
  return is_under(path, folder) && path != folder ? path.substr(folder == "/" ? 1 : folder.size() + 1) : path;
}

/// The path that an index of `folders` knows a file or folder by: as it was given if that lies in one of
/// them, and otherwise without links.
std::string index_path(const std::string& name, std::span<const std::string> folders);

using PathSet = std::set<std::string, std::less<>>;

/// The length of the longest of `paths` that is `path` or a folder above it, or zero if there is none.
size_t nearest_cover(const PathSet& paths, std::string_view path);

inline bool covers(const PathSet& paths, std::string_view path) { return nearest_cover(paths, path) > 0; }

}  // namespace bow
