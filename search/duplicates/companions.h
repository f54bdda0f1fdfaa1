#pragma once

// The files beside a file that belong with it.

#include <map>
#include <vector>

#include "bow/base/io/paths.h"

namespace bow {

/// It lists each folder once, so it does not see later changes.
class Companions {
 public:
  /// The other pictures and videos in its folder whose names differ from its own only in the extension.
  std::vector<std::string> namesakes_of(const std::string& path);
  /// Those that are of another kind, and so one photo with it: a RAW and its JPEG, or a Live Photo and its
  /// clip.
  std::vector<std::string> partners_of(const std::string& path);
  /// Such as a.jpg.xmp. `with_shared` adds those such as a.xmp, which its namesakes have too.
  std::vector<std::string> sidecars_of(const std::string& path, bool with_shared);

 private:
  /// The paths in its folder that start with `stem` and a dot.
  std::vector<std::string> starting_with(const std::string& stem);

  std::map<std::string, PathSet> folders_;
};

}  // namespace bow
