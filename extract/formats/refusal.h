#pragma once

#include <cstddef>

#include "bow/base/error.h"

namespace bow {

/// A codec failed. what() is its own reason, on one line, and may be empty.
struct CodecFailure : std::runtime_error {
  CodecFailure(const std::string& reason, bool refused_memory)
      : std::runtime_error(reason), refused_memory(refused_memory) {}

  bool refused_memory;  ///< whether the system refused this thread memory meanwhile
};

/// The error for a photo that there was too little memory for.
inline UnreadablePhoto out_of_memory() {
  return UnreadablePhoto("there is not enough memory to read it", "allow more memory, or use fewer threads");
}

/// Whether the process may take what a decoder needs for `pixel_bytes`: some copies of them, and stacks.
bool has_room_to_decode(size_t pixel_bytes);

/// The error for a file that is damaged, for a `reason` that may be empty.
PhotoError damaged_photo(std::string_view reason);

/// Throws the error for a photo that a codec could not decode: UnreadablePhoto if the cause lies with this
/// machine, and otherwise a plain PhotoError. `pixel_bytes` is the size of the decoded photo, or 0 if
/// unknown.
[[noreturn]] void refuse_photo(const CodecFailure& failure, size_t pixel_bytes);

}  // namespace bow
