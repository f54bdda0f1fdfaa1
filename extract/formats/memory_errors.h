#pragma once

#include <new>
#include <opencv2/core.hpp>

#include "bow/base/error.h"

namespace bow {

/// The error for a photo that there was too little memory for.
inline UnreadablePhoto out_of_memory() {
  return UnreadablePhoto("there is not enough memory to read it", "allow more memory, or use fewer threads");
}

/// Returns `work()`, which handles one photo. An allocation that fails in it throws out_of_memory().
template <class Work>
auto naming_lack_of_memory(const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw out_of_memory();
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) throw out_of_memory();
    throw;
  }
}

}  // namespace bow
