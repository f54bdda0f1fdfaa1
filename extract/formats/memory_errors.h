#pragma once

#include <new>
#include <opencv2/core.hpp>

#include "bow/extract/formats/refusal.h"

namespace bow {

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
