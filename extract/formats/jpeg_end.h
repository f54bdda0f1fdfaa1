#pragma once

#include <string_view>

namespace bow {

constexpr std::string_view kJpegEndMarker = "\xff\xd9";

/// Whether a JPEG holds all of its picture but ends without the end marker, as some cameras write it. This
/// costs about as much as decoding it.
bool lacks_only_end_marker(std::string_view jpeg);

}  // namespace bow
