#pragma once

#include <cstdint>
#include <span>

namespace bow::video {

/// The two transfer functions of high dynamic range in ITU-R BT.2100.
enum class Transfer { kPq, kHlg };

/// Converts BT.2020 pixels of three little-endian 16-bit samples to 8-bit sRGB. The white of graphics becomes
/// a light grey, and the highlights above it are compressed.
void map_tones(std::span<const uint8_t> deep, Transfer transfer, std::span<uint8_t> srgb);

}  // namespace bow::video
