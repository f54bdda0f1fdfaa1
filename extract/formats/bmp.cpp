#include "bow/extract/formats/bmp.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "bow/extract/formats/picture_format.h"
#include "bow/extract/formats/refusal.h"
#include "bow/extract/modules/module.h"
#include "bow/extract/modules/video.h"

namespace bow {
namespace {

template <class T>
int64_t bmp_field(std::string_view bytes, size_t offset) {
  T value = 0;
  if (offset + sizeof value > bytes.size()) throw damaged_photo("it ends inside its header");
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

StoredHeader read_bmp_header(std::string_view bytes) {
  // The short header of OS/2 has sizes of 16 bits, and neither compression nor a resolution.
  const bool is_short = bmp_field<uint32_t>(bytes, 14) == 12;
  const int64_t width = is_short ? bmp_field<uint16_t>(bytes, 18) : bmp_field<int32_t>(bytes, 18);
  const int64_t height = std::abs(is_short ? bmp_field<uint16_t>(bytes, 20) : bmp_field<int32_t>(bytes, 22));
  const int64_t bits = bmp_field<uint16_t>(bytes, is_short ? 24 : 28);
  const int64_t compression = is_short ? 0 : bmp_field<uint32_t>(bytes, 30);
  const int64_t dots_per_metre = is_short ? 0 : bmp_field<int32_t>(bytes, 38);
  if (width <= 0 || height == 0 || height > INT32_MAX) throw damaged_photo("its size is impossible");
  const Size size{static_cast<int>(width), static_cast<int>(height)};
  require_pixels_within_limit(size);

  const bool is_packed = compression != 0 && compression != 3 && compression != 6;
  const int64_t least_bytes = is_packed ? bmp_field<uint32_t>(bytes, 2)
                                        : bmp_field<uint32_t>(bytes, 10) + (width * bits + 7) / 8 * height;
  if (least_bytes > std::ssize(bytes)) throw damaged_photo("it is shorter than its header says");
  constexpr double kMetresPerInch = 0.0254;
  return {.size = size,
          .dots_per_inch = static_cast<double>(dots_per_metre) * kMetresPerInch,
          .pixel_bytes = static_cast<size_t>(width * height * (bits == 32 ? 4 : 3)),
          .has_alpha = bits == 32};
}

}  // namespace

Image decode_bmp(std::string_view bytes, const DecodeRequest& request) {
  const StoredHeader header = read_bmp_header(bytes);
  if (request.reduction(header) == 0) return {};
  const ByteBudget::Claim claim(request.memory, 3 * header.pixel_bytes);
  return load_module<VideoModule>().decode_bmp(bytes);
}

}  // namespace bow
