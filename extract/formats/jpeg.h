#pragma once

#include <string_view>

#include "bow/extract/formats/stored_photo.h"

namespace bow {

/// Decodes a JPEG, reduced by a power of two up to 8. A file of inks comes as four channels of CMYK. Throws
/// PhotoError. A file that lacks only its end marker is read.
///
/// Most photos are JPEG, and libjpeg loads in a small part of the time that libvips takes.
PlainPixels decode_jpeg(std::string_view bytes, const DecodeRequest& request);

}  // namespace bow
