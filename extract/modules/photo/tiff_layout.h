#pragma once

#include "bow/extract/modules/photo.h"

namespace bow {

TiffLayout layout_of_tiff(std::string_view bytes);

}  // namespace bow
