#pragma once

#include "bow/base/api.h"

namespace bow {

/// Starts libvips. Only the first call does anything.
void start_codecs();

/// The same, with the modules that read HEIC, AVIF, JPEG XL and BMP.
void start_all_codecs();

/// As it starts, libvips loads all its modules, which takes longer than a search. After this call it leaves
/// them to start_all_codecs(). It sets VIPSHOME for the whole process, so it is for the start of a program's
/// main().
BOW_API void defer_codec_modules();

/// Turns off the thread pools of OpenCV and libvips, which only compete with bow's own threads, and the cache
/// and warnings of libvips. That holds for the whole process, so it too is for the start of main().
BOW_API void tune_codecs();

}  // namespace bow
