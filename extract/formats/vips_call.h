#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace bow {

/// libvips failed. what() is its own reason, on one line, and may be empty.
struct CodecFailure : std::runtime_error {
  CodecFailure(const std::string& reason, bool refused_memory)
      : std::runtime_error(reason), refused_memory(refused_memory) {}

  bool refused_memory;  ///< whether the system refused this thread memory meanwhile
};

/// Runs `work`, which uses libvips and keeps none of its objects. All of bow's use of libvips goes through
/// here. Nothing is left in the operation cache, and a vips::VError comes out as a CodecFailure.
///
/// libvips has one error buffer for all threads. So work that fails is run a second time while no other runs,
/// which gives it the buffer, and the memory, to itself. `work` must not call this, or start parallel jobs.
void call_vips(const std::function<void()>& work);

}  // namespace bow
