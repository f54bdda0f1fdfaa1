#include "bow/extract/formats/jpeg.h"

#include <algorithm>
#include <array>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

// These need <cstdio> first, and this order.
#include <jpeglib.h>

#include <jerror.h>

#include "bow/extract/formats/exif.h"
#include "bow/extract/formats/picture_format.h"
#include "bow/extract/formats/refusal.h"

namespace bow {
namespace {

class JpegDecoder {
 public:
  explicit JpegDecoder(std::string_view bytes) : bytes_(bytes) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
    progress_.progress_monitor = on_progress;
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  StoredHeader read_header() {
    call([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_.progress = &progress_;
      jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
      for (const int marker : {kExifMarker, kProfileMarker}) jpeg_save_markers(&jpeg_, marker, UINT16_MAX);
      jpeg_read_header(&jpeg_, TRUE);
    });
    StoredHeader header{{static_cast<int>(jpeg_.image_width), static_cast<int>(jpeg_.image_height)}};
    header.pixel_bytes = size_t{jpeg_.image_width} * jpeg_.image_height * jpeg_.num_components;
    header.exif = exif_block();
    const ExifSummary exif = summarise_exif(header.exif);
    header.orientation = exif.orientation;
    if (exif.dots_per_inch > 0) {
      header.dots_per_inch = exif.dots_per_inch;
    } else if (jpeg_.density_unit != 0) {
      header.dots_per_inch = jpeg_.X_density * (jpeg_.density_unit == 2 ? kCentimetresPerInch : 1);
    }
    return header;
  }

  std::string profile() {
    JOCTET* data = nullptr;
    unsigned size = 0;
    call([&] { jpeg_read_icc_profile(&jpeg_, &data, &size); });
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(data, std::free);
    return {data, data + size};
  }

  Image read_pixels(unsigned reduction) {
    jpeg_.scale_denom = reduction;
    call([&] { jpeg_start_decompress(&jpeg_); });
    if (jpeg_.out_color_space == JCS_UNKNOWN) refuse_photo({"unsupported number of components", false}, 0);
    // libjpeg rounds the size up, with a last column and row that are partly padding. It sets the scale back
    // to one for a lossless JPEG, which it cannot reduce.
    Image image({static_cast<int>(jpeg_.image_width / jpeg_.scale_denom),
                 static_cast<int>(jpeg_.image_height / jpeg_.scale_denom)},
                jpeg_.output_components);
    std::vector<uint8_t> row(size_t{jpeg_.output_width} * image.channels);
    call([&] {
      for (int y = 0; jpeg_.output_scanline < jpeg_.output_height; ++y) {
        JSAMPROW start = row.data();
        jpeg_read_scanlines(&jpeg_, &start, 1);
        if (y < image.height) std::memcpy(image.row(y), start, image.row_bytes());
      }
    });
    // Arithmetic coding may leave out its last bytes, so a cut cannot be told from a missing marker.
    if (reached_end_of_file_ && (jpeg_.arith_code != 0 || !has_every_scan())) throw cut_off();
    // Adobe stores inks inverted, and every other program follows it.
    if (image.channels == 4) std::ranges::for_each(image.pixels, [](uint8_t& ink) { ink = 255 - ink; });
    return image;
  }

 private:
  static constexpr int kExifMarker = JPEG_APP0 + 1;
  static constexpr int kProfileMarker = JPEG_APP0 + 2;
  /// Encoders write about ten. Each costs a pass over the picture, however few bytes it has.
  static constexpr int kMostScans = 500;

  static PhotoError cut_off() { return damaged_photo("Premature end of JPEG file"); }
  static JpegDecoder& of(j_common_ptr jpeg) { return *static_cast<JpegDecoder*>(jpeg->client_data); }

  [[noreturn]] static void on_error(j_common_ptr jpeg) { std::longjmp(of(jpeg).give_up_, 1); }

  /// At the end of the file libjpeg makes up an end marker. The picture is cut if it then wants more data.
  static void on_message(j_common_ptr jpeg, int /*level*/) {
    const int code = jpeg->err->msg_code;
    of(jpeg).reached_end_of_file_ |= code == JWRN_JPEG_EOF;
    if (of(jpeg).reached_end_of_file_ && (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC))
      on_error(jpeg);
  }

  static void on_progress(j_common_ptr jpeg) {
    if (of(jpeg).jpeg_.input_scan_number > kMostScans) on_error(jpeg);
  }

  /// An error of libjpeg jumps out of `work`, so that holds no object with a destructor.
  template <class Work>
  void call(const Work& work) {
    if (setjmp(give_up_) == 0) return work();
    if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (reached_end_of_file_) throw cut_off();
    if (jpeg_.input_scan_number > kMostScans) throw damaged_photo("it has too many scans");
    std::array<char, JMSG_LENGTH_MAX> reason{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), reason.data());
    refuse_photo({reason.data(), false}, 0);
  }

  /// XMP has the same marker as EXIF.
  std::string_view exif_block() const {
    for (const jpeg_marker_struct* block = jpeg_.marker_list; block != nullptr; block = block->next) {
      const std::string_view data(reinterpret_cast<const char*>(block->data), block->data_length);
      if (block->marker == kExifMarker && data.starts_with("Exif")) return data;
    }
    return {};
  }

  /// A file that is cut between two scans gives no warning.
  bool has_every_scan() const {
    for (int i = 0; i < jpeg_.num_components; ++i) {
      if (jpeg_.comp_info[i].quant_table == nullptr) return false;  // set by the component's first scan
      if (jpeg_.progressive_mode != 0 &&
          std::ranges::any_of(jpeg_.coef_bits[i], [](int missing_bits) { return missing_bits != 0; }))
        return false;
    }
    return true;
  }

  std::string_view bytes_;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf give_up_{};
  bool reached_end_of_file_ = false;
};

}  // namespace

PlainPixels decode_jpeg(std::string_view bytes, const DecodeRequest& request) {
  JpegDecoder decoder(bytes);
  const StoredHeader header = decoder.read_header();
  require_pixels_within_limit(header.size);
  const int reduction = std::min({request.reduction(header), header.size.width, header.size.height, 8});
  if (reduction == 0) return {};
  const ByteBudget::Claim claim(request.memory, 2 * header.pixel_bytes);
  std::string profile = decoder.profile();
  return {decoder.read_pixels(std::bit_floor(static_cast<unsigned>(reduction))), std::move(profile)};
}

}  // namespace bow
