#include "bow/extract/codecs.h"

#include <fmt/format.h>
#include <gmodule.h>
#include <vips/vips.h>
#include <opencv2/core.hpp>

#include <atomic>

#include "bow/base/error.h"

namespace bow {
namespace {

std::atomic<bool> tuned = false;

void tune_vips() {
  vips_concurrency_set(1);
  vips_cache_set_max(0);
  g_log_set_handler(
      "VIPS", G_LOG_LEVEL_WARNING, [](auto...) {}, nullptr);
}

}  // namespace

void start_codecs() {
  [[maybe_unused]] static const bool started = [] {
    if (VIPS_INIT("bow") != 0) throw Error(fmt::format("cannot start libvips: {}", vips_error_buffer()));
    if (tuned) tune_vips();
    return true;
  }();
}

void start_all_codecs() {
  start_codecs();
  [[maybe_unused]] static const bool started = [] {
    for (const char* name : {"heif", "jxl", "magick"}) {
      // One that is loaded stays as it is. A libvips may also have it built in, or lack it.
      const std::string file = fmt::format(BOW_VIPS_LIBRARIES "/vips-modules-{}.{}/vips-{}", vips_version(0),
                                           vips_version(1), name);
      g_module_open(file.c_str(), G_MODULE_BIND_LAZY);
    }
    return true;
  }();
}

void tune_codecs() {
  cv::setNumThreads(0);
  tuned = true;
}

void defer_codec_modules() { g_setenv("VIPSHOME", "/dev/null", FALSE); }

}  // namespace bow
