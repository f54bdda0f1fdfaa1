#include <libraw/libraw.h>

#include <algorithm>
#include <array>
#include <memory>

#include "bow/base/error.h"
#include "bow/extract/formats/picture_format.h"
#include "bow/extract/formats/refusal.h"
#include "bow/extract/modules/raw.h"

// These exist if LibRaw was built with OpenMP.
extern "C" [[gnu::weak, gnu::visibility("default")]] int omp_get_max_threads();
extern "C" [[gnu::weak, gnu::visibility("default")]] void omp_set_num_threads(int count);

namespace bow {
namespace {

using RawImage = std::unique_ptr<libraw_processed_image_t, decltype(&LibRaw::dcraw_clear_mem)>;

/// While it lives, OpenMP starts no threads for this one. bow already has a thread for each file.
class WithoutOpenMp {
 public:
  WithoutOpenMp() {
    if (omp_get_max_threads == nullptr) return;
    before_ = omp_get_max_threads();
    omp_set_num_threads(1);
  }
  WithoutOpenMp(const WithoutOpenMp&) = delete;
  WithoutOpenMp& operator=(const WithoutOpenMp&) = delete;
  ~WithoutOpenMp() {
    if (before_ > 0) omp_set_num_threads(before_);
  }

 private:
  int before_ = 0;
};

void check(int status) {
  if (status == LIBRAW_SUCCESS) return;
  if (status == LIBRAW_UNSUFFICIENT_MEMORY) throw std::bad_alloc();
  if (status == LIBRAW_FILE_UNSUPPORTED || status == LIBRAW_NOT_IMPLEMENTED) {
    throw UnreadablePhoto("it is damaged, or a kind of camera RAW that this LibRaw does not know",
                          "export it as JPEG or TIFF");
  }
  // LibRaw calls the end of the bytes an error of input.
  throw damaged_photo(status == LIBRAW_IO_ERROR ? "" : libraw_strerror(status));
}

std::unique_ptr<LibRaw> open_raw(std::string_view bytes) {
  auto raw = std::make_unique<LibRaw>();
  raw->set_dataerror_handler(nullptr, nullptr);  // or it prints
  check(raw->open_buffer(const_cast<char*>(bytes.data()), bytes.size()));
  const libraw_image_sizes_t& sizes = raw->imgdata.sizes;
  require_pixels_within_limit({sizes.raw_width, sizes.raw_height});
  return raw;
}

RawPicture header_of(const LibRaw& raw) {
  // The bits of LibRaw's flip mirror left to right, mirror top to bottom, and then transpose.
  constexpr std::array kOrientations = {1, 2, 4, 3, 5, 8, 6, 7};
  const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
  return {{sizes.width, sizes.height}, kOrientations[sizes.flip & 7], {}, {}};
}

void take_pixels(const libraw_processed_image_t& from, RawPicture& picture) {
  if (from.type == LIBRAW_IMAGE_JPEG) {
    picture.jpeg.assign(reinterpret_cast<const char*>(from.data), from.data_size);
  } else if (from.bits == 8 && (from.colors == 1 || from.colors == 3) &&
             from.data_size >= size_t{from.width} * from.height * from.colors) {
    picture.pixels = Image({from.width, from.height}, from.colors);
    std::copy_n(from.data, picture.pixels.pixels.size(), picture.pixels.pixels.begin());
  }
}

RawPicture preview(std::string_view bytes) {
  const auto raw = open_raw(bytes);
  RawPicture picture = header_of(*raw);
  if (raw->unpack_thumb() != LIBRAW_SUCCESS) return picture;
  if (const RawImage image{raw->dcraw_make_mem_thumb(), LibRaw::dcraw_clear_mem})
    take_pixels(*image, picture);
  return picture;
}

RawPicture develop(std::string_view bytes) {
  const auto raw = open_raw(bytes);
  RawPicture picture = header_of(*raw);
  libraw_output_params_t& options = raw->imgdata.params;
  options.half_size = 1;
  options.use_camera_wb = 1;
  options.user_flip = 0;
  options.gamm[0] = 1 / 2.4;  // the curve of sRGB
  options.gamm[1] = 12.92;
  const WithoutOpenMp serial;
  check(raw->unpack());
  if (raw->error_count() > 0) check(LIBRAW_DATA_ERROR);
  check(raw->dcraw_process());
  const RawImage image{raw->dcraw_make_mem_image(), LibRaw::dcraw_clear_mem};
  if (!image) throw std::bad_alloc();
  take_pixels(*image, picture);
  if (picture.pixels.pixels.empty()) check(LIBRAW_NOT_IMPLEMENTED);
  return picture;
}

}  // namespace
}  // namespace bow

extern "C" BOW_API const bow::RawModule bow_module{bow::preview, bow::develop};
