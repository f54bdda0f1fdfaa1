#pragma once

#include <string>

#include "bow/extract/appearance.h"
#include "bow/vocab/bag.h"

namespace bow {

/// Which file a photo was read from.
struct Identity {
  uint64_t stamp = 0;    ///< see stamp_of
  uint64_t content = 0;  ///< the checksum of its bytes
  Size size;             ///< as a viewer shows it
};

/// All that the index knows of one photo.
struct PhotoRecord {
  std::string path;
  Identity identity;
  Bag bag;
  std::string layout;  ///< packed
  Appearance appearance;
  int pages = 1;  ///< of its file; not stored
};

/// Everything but the path and the stamp, from the bytes of a photo. Throws PhotoError.
PhotoRecord analyse_photo(std::string_view bytes, const Vocabulary& vocabulary);

}  // namespace bow
