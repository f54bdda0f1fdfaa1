#pragma once

#include "bow/extract/modules/photo.h"

namespace bow {

TiffLayout layout_of_tiff(std::string_view bytes);

/// Whether the file ends inside the pixels of that directory. Recent versions of libvips fill in the rest.
bool is_cut_tiff(std::string_view bytes, int directory);

}  // namespace bow
