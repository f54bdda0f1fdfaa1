#include "bow/extract/modules/photo/pnm.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "bow/extract/formats/refusal.h"

namespace bow {
namespace {

/// Reads the text of a PNM file, in which a comment may stand wherever white space may.
struct PnmText {
  void skip_comment() {
    if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.size(), rest.find_first_of("\r\n")));
  }

  std::optional<uint32_t> number(size_t most_digits = std::string_view::npos) {
    for (skip_comment(); !rest.empty() && g_ascii_isspace(rest.front()); skip_comment())
      rest.remove_prefix(1);
    uint32_t value = 0;
    const auto [end, error] =
        std::from_chars(rest.data(), rest.data() + std::min(most_digits, rest.size()), value);
    if (error != std::errc()) return std::nullopt;
    rest.remove_prefix(end - rest.data());
    return value;
  }

  std::string_view rest;
};

class PnmFile {
 public:
  explicit PnmFile(std::string_view bytes)
      : plain_(bytes[1] <= '3'),
        bitmap_(bytes[1] == '1' || bytes[1] == '4'),
        bands_(bytes[1] == '3' || bytes[1] == '6' ? 3 : 1),
        text_{bytes.substr(2)} {
    width_ = header_number(VIPS_MAX_COORD);
    height_ = header_number(VIPS_MAX_COORD);
    maximum_ = bitmap_ ? 1 : header_number(UINT16_MAX);
    // One white space character ends the header.
    text_.skip_comment();
    if (text_.rest.size() <= (plain_ ? row_samples() : raw_row_bytes()) * height_)
      throw damaged_photo("it has fewer samples than its header says");
    raster_ = text_.rest.substr(1);
    const uint32_t white = deep() ? UINT16_MAX : UINT8_MAX;
    for (uint32_t value = 0; value <= maximum_; ++value)
      levels_.push_back(bitmap_ ? white * (1 - value) : (value * white + maximum_ / 2) / maximum_);
  }

  void describe(VipsImage* image) const {
    const VipsInterpretation grey = deep() ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
    const VipsInterpretation colour = deep() ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
    vips_image_init_fields(image, static_cast<int>(width_), static_cast<int>(height_), bands_,
                           deep() ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR, VIPS_CODING_NONE,
                           bands_ == 1 ? grey : colour, 1, 1);
  }

  /// Fills whole rows, which are asked for from the top down. Returns false if the text of one is bad.
  bool read_row(int y, uint8_t* out) {
    const auto* raw = reinterpret_cast<const uint8_t*>(raster_.data()) + (plain_ ? 0 : y * raw_row_bytes());
    if (!plain_ && maximum_ == UINT8_MAX) {
      std::memcpy(out, raw, row_samples());
      return true;
    }
    for (size_t i = 0; i < row_samples(); ++i) {
      const auto value = plain_ ? text_.number(bitmap_ ? 1 : std::string_view::npos) : raw_sample(raw, i);
      if (!value) return false;
      const uint16_t level = levels_[std::min(*value, maximum_)];
      if (deep()) {
        std::memcpy(out + 2 * i, &level, 2);
      } else {
        out[i] = static_cast<uint8_t>(level);
      }
    }
    return true;
  }

 private:
  uint32_t header_number(uint32_t limit) {
    const uint32_t value = text_.number().value_or(0);
    if (value == 0 || value > limit) throw damaged_photo("its header has no valid width, height and maximum");
    return value;
  }

  uint32_t raw_sample(const uint8_t* row, size_t i) const {
    if (bitmap_) return (row[i / 8] >> (7 - i % 8)) & 1;
    return deep() ? row[2 * i] << 8 | row[2 * i + 1] : row[i];
  }

  bool deep() const { return maximum_ > UINT8_MAX; }
  size_t row_samples() const { return size_t{width_} * bands_; }
  size_t raw_row_bytes() const {
    return bitmap_ ? (row_samples() + 7) / 8 : row_samples() * (deep() ? 2 : 1);
  }

  bool plain_;  ///< whether the samples are text
  bool bitmap_;
  int bands_;
  PnmText text_;
  uint32_t width_ = 0;
  uint32_t height_ = 0;
  uint32_t maximum_ = 0;
  std::string_view raster_;
  std::vector<uint16_t> levels_;  ///< what each sample becomes
};

int generate_pnm_rows(VipsRegion* out, void*, void* file, void*, gboolean*) {
  for (int y = out->valid.top; y < VIPS_RECT_BOTTOM(&out->valid); ++y) {
    if (!static_cast<PnmFile*>(file)->read_row(y, VIPS_REGION_ADDR(out, 0, y))) {
      vips_error("PNM", "row %d is truncated, or holds something other than numbers", y);
      return -1;
    }
  }
  return 0;
}

}  // namespace

vips::VImage open_pnm(std::string_view bytes) {
  auto owned = std::make_unique<PnmFile>(bytes);
  PnmFile* file = owned.get();
  const vips::VImage image(vips_image_new());
  g_object_set_data_full(G_OBJECT(image.get_image()), "bow-pnm", owned.release(),
                         [](void* data) { delete static_cast<PnmFile*>(data); });
  file->describe(image.get_image());
  if (vips_image_pipelinev(image.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, nullptr) != 0 ||
      vips_image_generate(image.get_image(), nullptr, generate_pnm_rows, nullptr, file, nullptr) != 0)
    throw vips::VError();
  // This asks for each row once, whole and in order.
  return image.sequential(vips::VImage::option()->set("tile_height", 8));
}

}  // namespace bow
