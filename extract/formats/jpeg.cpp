#include "bow/extract/formats/jpeg.h"

#include <libexif/exif-data.h>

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

#include "bow/extract/formats/picture_format.h"
#include "bow/extract/formats/refusal.h"

namespace bow {
namespace {

constexpr double kCentimetresPerInch = 2.54;

/// Puts what an EXIF block says into `header`.
void read_exif(const jpeg_marker_struct& block, StoredHeader& header) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(exif_data_new(), exif_data_unref);
  if (!exif) throw std::bad_alloc();
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);  // or it makes up missing tags
  exif_data_load_data(exif.get(), block.data, block.data_length);
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  const auto number = [&](ExifTag tag) -> double {
    const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
    if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) return 0;
    if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(entry->data, order);
    if (entry->format == EXIF_FORMAT_LONG) return exif_get_long(entry->data, order);
    if (entry->format != EXIF_FORMAT_RATIONAL) return 0;
    const ExifRational fraction = exif_get_rational(entry->data, order);
    return fraction.denominator != 0 ? 1.0 * fraction.numerator / fraction.denominator : 0;
  };
  const auto has = [&](ExifTag tag) {
    return exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], tag) != nullptr;
  };
  if (const double turn = number(EXIF_TAG_ORIENTATION); turn >= 1 && turn <= 8)
    header.orientation = static_cast<int>(turn);
  header.has_lens_data = has(EXIF_TAG_FOCAL_LENGTH) || has(EXIF_TAG_FNUMBER);
  if (const double dots = number(EXIF_TAG_X_RESOLUTION); dots > 0)
    header.dots_per_inch = number(EXIF_TAG_RESOLUTION_UNIT) == 3 ? dots * kCentimetresPerInch : dots;
}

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
    if (jpeg_.density_unit != 0)
      header.dots_per_inch = jpeg_.X_density * (jpeg_.density_unit == 2 ? kCentimetresPerInch : 1);
    for (const jpeg_marker_struct* block = jpeg_.marker_list; block != nullptr; block = block->next) {
      if (block->marker != kExifMarker || block->data_length < 4 || std::memcmp(block->data, "Exif", 4) != 0)
        continue;
      read_exif(*block, header);
      break;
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
    // libjpeg rounds the size up, with a last column and row that are partly padding.
    Image image(
        {static_cast<int>(jpeg_.image_width / reduction), static_cast<int>(jpeg_.image_height / reduction)},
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
