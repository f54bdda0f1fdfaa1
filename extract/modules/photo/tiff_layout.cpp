#include "bow/extract/modules/photo/tiff_layout.h"

#include <tiffio.h>

#include <cmath>
#include <memory>

#include "bow/base/geometry.h"
#include "bow/extract/media.h"

namespace bow {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

struct Cursor {
  std::string_view bytes;
  uint64_t offset = 0;
};

/// libtiff's complaints are dropped, since the decoder makes them again.
Tiff open_tiff(Cursor& cursor) {
  const auto read = [](thandle_t handle, void* buffer, tmsize_t count) {
    auto& [bytes, offset] = *static_cast<Cursor*>(handle);
    const size_t copied = offset < bytes.size() ? bytes.copy(static_cast<char*>(buffer), count, offset) : 0;
    offset += copied;
    return static_cast<tmsize_t>(copied);
  };
  const auto seek = [](thandle_t handle, toff_t distance, int whence) -> toff_t {
    auto& [bytes, offset] = *static_cast<Cursor*>(handle);
    return offset = distance + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? offset : bytes.size());
  };
  const auto size = [](thandle_t handle) -> toff_t { return static_cast<Cursor*>(handle)->bytes.size(); };
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  // The mode leaves out mapping, and the tables of strips.
  return {TIFFClientOpenExt(
              "", "rmD", &cursor, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
              options.get()),
          TIFFClose};
}

/// Zero if the directory lacks it.
template <class T>
T field(const Tiff& tiff, uint32_t tag) {
  T value{};
  TIFFGetField(tiff.get(), tag, &value);
  return value;
}

bool holds_sensor_data(const Tiff& tiff) {
  return field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_CFA ||
         field<uint8_t*>(tiff, TIFFTAG_DNGVERSION) != nullptr;
}

/// Most cameras put a preview first, and the sensor's data in a directory below it.
bool is_raw(const Tiff& tiff) {
  if (holds_sensor_data(tiff)) return true;
  uint16_t count = 0;
  uint64_t* offsets = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets) == 0) return false;
  for (const uint64_t offset : std::vector(offsets, offsets + count)) {
    if (TIFFSetSubDirectory(tiff.get(), offset) != 0 && holds_sensor_data(tiff)) return true;
  }
  TIFFSetDirectory(tiff.get(), 0);
  return false;
}

/// Not every program marks the levels of its pyramid. They are in tiles, and each is the one before it
/// divided by a whole number.
bool is_level_of(Size larger, Size size) {
  const double factor = std::round(1.0 * larger.width / std::max(size.width, 1));
  return factor >= 2 && std::abs(larger.width / factor - size.width) <= 1 &&
         std::abs(larger.height / factor - size.height) <= 1;
}

}  // namespace

bool is_cut_tiff(std::string_view bytes, int directory) {
  Cursor cursor{bytes};
  const Tiff file = open_tiff(cursor);
  TIFF* tiff = file.get();
  if (tiff == nullptr || TIFFSetDirectory(tiff, directory) == 0) return true;
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  uint32_t last = 0;
  for (uint32_t i = 1, count = is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff); i < count;
       ++i) {
    if (TIFFGetStrileOffset(tiff, i) > TIFFGetStrileOffset(tiff, last)) last = i;
  }
  const uint64_t end = TIFFGetStrileOffset(tiff, last) + TIFFGetStrileByteCount(tiff, last);
  const bool is_compressed = field<uint16_t>(file, TIFFTAG_COMPRESSION) > COMPRESSION_NONE;
  if (end < bytes.size() || (end == bytes.size() && is_compressed)) return false;
  // Some programs state too many bytes, and libtiff trims the count of plain pixels, so only reading tells.
  std::vector<char> pixels(is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
  return (is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, last, pixels.data(), -1) < 0;
}

TiffLayout layout_of_tiff(std::string_view bytes) {
  Cursor cursor{bytes};
  const Tiff tiff = open_tiff(cursor);
  if (!tiff) return {{0}};
  if (is_raw(tiff)) return {{}, true};
  TiffLayout layout;
  Size last;
  for (int directory = 0; layout.pages.size() <= kMostPages; ++directory) {
    const Size size{field<int>(tiff, TIFFTAG_IMAGEWIDTH), field<int>(tiff, TIFFTAG_IMAGELENGTH)};
    const bool is_marked =
        (field<uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    if (!is_marked && !(TIFFIsTiled(tiff.get()) != 0 && is_level_of(last, size)))
      layout.pages.push_back(directory);
    last = size;
    if (TIFFLastDirectory(tiff.get()) != 0) break;
    if (TIFFReadDirectory(tiff.get()) == 0) {
      layout.pages.push_back(directory + 1);
      break;
    }
  }
  if (layout.pages.empty()) layout.pages.push_back(0);
  return layout;
}

}  // namespace bow
