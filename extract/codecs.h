#pragma once

namespace bow {

/// Starts libvips. Only the first call does anything.
void start_codecs();

/// The same, with the modules that read HEIC, AVIF, JPEG XL and BMP.
void start_all_codecs();

/// As it starts, libvips loads all its modules, which takes longer than a search. After this call it leaves
/// them to start_all_codecs(). It sets VIPSHOME for the whole process, so it is for the start of a program's
/// main().
void defer_codec_modules();

}  // namespace bow
