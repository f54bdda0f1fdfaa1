#pragma once

#include "bow/base/api.h"

namespace bow {

/// As it starts, libvips loads all its modules, which takes longer than a search. After this call each is
/// loaded when a photo needs it. It sets VIPSHOME for the whole process, so it is for the start of a
/// program's main().
BOW_API void defer_codec_modules();

/// Keeps the warnings that libvips gives about bow's photos off standard error. Its other warnings are still
/// printed. This installs a GLib log handler as libvips starts, unless the program has started libvips
/// itself. A handler that the program installs later takes precedence. It also turns off FFmpeg's log, once
/// a video is read.
BOW_API void quiet_codecs();

/// Whether the program has called quiet_codecs().
bool codecs_are_quiet();

/// Does what quiet_codecs() does, and turns off the thread pools of OpenCV and libvips, which only compete
/// with bow's own threads, and the cache of libvips. That holds for the whole process, so it too is for the
/// start of main().
BOW_API void tune_codecs();

}  // namespace bow
