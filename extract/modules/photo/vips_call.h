#pragma once

#include <functional>

#include "bow/extract/formats/refusal.h"

namespace bow {

/// Runs `work`, which uses libvips and keeps none of its objects. All of bow's use of libvips goes through
/// here. Nothing is left in the operation cache, and a vips::VError comes out as a CodecFailure.
///
/// libvips has one error buffer for all threads. So work that fails is run a second time while no other runs,
/// which gives it the buffer, and the memory, to itself. `work` must not call this, or start parallel jobs.
void call_vips(const std::function<void()>& work);

}  // namespace bow
