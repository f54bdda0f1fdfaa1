#pragma once

#include <string>
#include <string_view>

#include "bow/base/io/files.h"

namespace bow {

/// A new, empty folder that is deleted with all that it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  /// Absolute and without links, as the index stores paths.
  const fs::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return (path_ / name).string(); }

  /// Writes a file and the folders above it, and returns its path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  fs::path path_;
};

}  // namespace bow
