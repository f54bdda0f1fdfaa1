#pragma once

#include <string_view>
#include <vector>

namespace bow {

/// What the directories of a TIFF file hold.
struct TiffLayout {
  /// The directory of each page. Previews, masks and the reduced levels of a pyramid are none. It stops one
  /// past kMostPages, and ends with a directory that cannot be read, if there is one.
  std::vector<int> pages;
  bool is_raw = false;  ///< it holds the data of a camera's sensor
};

TiffLayout layout_of_tiff(std::string_view bytes);

}  // namespace bow
