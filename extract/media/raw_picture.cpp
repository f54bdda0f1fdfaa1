#include <cmath>

#include "bow/extract/media/pictures.h"
#include "bow/extract/modules/module.h"
#include "bow/extract/modules/raw.h"

namespace bow {
namespace {

/// A preview of this side will do for any purpose, since developing takes many times as long.
constexpr double kAmpleSide = 1024;

bool is_portrait(Size size) { return size.height > size.width; }

/// The preview as it is stored, or no pixels if it has none or a damaged one.
Picture preview_of(RawPicture& raw, int side) {
  if (raw.jpeg.empty()) return {raw.pixels, raw.pixels.size()};
  try {
    return decode(raw.jpeg, any_picture_at(side), {.turned = false});
  } catch (const UnreadablePhoto&) {
    throw;
  } catch (const PhotoError&) {
    return {};
  }
}

class Raw final : public Pictures {
 public:
  explicit Raw(std::string_view bytes) : bytes_(bytes) {}

  Picture read(Position /*position*/, const SideChooser& side_for) const override {
    const RawModule& module = load_module<RawModule>();
    RawPicture raw = module.preview(bytes_);
    const Size full = upright(raw.size, raw.orientation);
    const int side = side_for({full, Origin::kCamera});
    Picture picture = preview_of(raw, side);
    const double wanted = std::min({kAmpleSide, static_cast<double>(side), nominal_side(full) / 2});
    if (nominal_side(picture.full) < 0.75 * wanted) picture = {module.develop(bytes_).pixels, raw.size};
    // Some programs store the preview upright.
    const bool is_turned = raw.orientation >= 5 && is_portrait(picture.image.size()) != is_portrait(raw.size);
    picture.image = upright(bounded(std::move(picture.image), side), is_turned ? 1 : raw.orientation);
    picture.full = with_shape_of(picture.image.size(), full);
    picture.origin = Origin::kCamera;
    return picture;
  }

 private:
  /// A camera that is set to another aspect ratio crops its preview, and viewers show that crop.
  static Size with_shape_of(Size shape, Size full) {
    const Size fitted =
        scaled(shape, std::min(1.0 * full.width / shape.width, 1.0 * full.height / shape.height));
    return fitted.width < 0.98 * full.width || fitted.height < 0.98 * full.height ? fitted : full;
  }

  std::string_view bytes_;
};

}  // namespace

std::unique_ptr<Pictures> open_raw(std::string_view bytes) { return std::make_unique<Raw>(bytes); }

}  // namespace bow
