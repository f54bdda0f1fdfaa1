#include "bow/extract/codecs.h"

#include <opencv2/core.hpp>

#include <atomic>
#include <cstdlib>

#include "bow/extract/modules/module.h"
#include "bow/extract/modules/photo.h"

// It exists if the LAPACK of OpenCV is that of OpenBLAS.
extern "C" [[gnu::weak, gnu::visibility("default")]] void openblas_set_num_threads(int count);

namespace bow {
namespace {

std::atomic<bool> tuned = false;
std::atomic<bool> quiet = false;

}  // namespace

const PhotoModule& photo_module() {
  static const PhotoModule& started = []() -> const PhotoModule& {
    const auto& module = load_module<PhotoModule>();
    module.start({quiet, tuned});
    return module;
  }();
  return started;
}

void quiet_codecs() { quiet = true; }

bool codecs_are_quiet() { return quiet; }

void tune_codecs() {
  cv::setNumThreads(0);
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
  quiet_codecs();
  tuned = true;
}

void defer_codec_modules() { ::setenv("VIPSHOME", "/dev/null", 0); }

}  // namespace bow
