#pragma once

// Reading photos with libvips. PhotoModule says what these do.

#include "bow/extract/modules/photo.h"

namespace bow {

PlainPixels read_photo(std::string_view bytes, const DecodeRequest& request);
Provenance read_provenance(std::string_view bytes);
Metadata read_metadata(std::string_view bytes);

}  // namespace bow
