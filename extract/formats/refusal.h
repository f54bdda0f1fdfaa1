#pragma once

#include <cstddef>

#include "bow/base/error.h"
#include "bow/extract/formats/vips_call.h"

namespace bow {

/// Whether the process may take what a decoder needs for `pixel_bytes`: some copies of them, and stacks.
bool has_room_to_decode(size_t pixel_bytes);

/// The error for a file that is damaged, for a `reason` that may be empty.
PhotoError damaged_photo(std::string_view reason);

/// Throws the error for a photo that libvips could not decode: UnreadablePhoto if the cause lies with this
/// machine, and otherwise a plain PhotoError. `pixel_bytes` is the size of the decoded photo, or 0 if
/// unknown.
[[noreturn]] void refuse_photo(const CodecFailure& failure, size_t pixel_bytes);

}  // namespace bow
