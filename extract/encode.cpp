#include "bow/extract/encode.h"

#include "bow/extract/analyse.h"
#include "bow/extract/formats/colour_profile.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/media/pictures.h"
#include "bow/extract/modules/photo.h"

namespace bow {

std::string encode_jpeg(const Image& image, int quality) {
  return photo_module().encode_jpeg(image, quality);
}

std::string encode_png(const Image& image) { return photo_module().encode_png(image); }

Thumbnail thumbnail_of(std::string_view bytes, int side, Position position, std::optional<Rect> region) {
  return thumbnail_of(MediaFile("", bytes), side, position, region);
}

Thumbnail thumbnail_of(const MediaFile& file, int side, Position position, std::optional<Rect> region) {
  return naming_lack_of_memory([&] {
    const auto pictures = open_pictures(file);
    Picture picture = read_for_region(*pictures, pictures->resolve(position), region, side);
    if (region) picture.image = pixels_of(picture, *region);
    // A panorama is decoded larger than `side`.
    const double excess = std::max(picture.image.width, picture.image.height) / static_cast<double>(side);
    if (excess > 1) picture.image = resized(picture.image, scaled(picture.image.size(), 1 / excess));
    return Thumbnail{encode_jpeg(in_srgb(picture.image, picture.profile)), picture.full, pictures->pages()};
  });
}

}  // namespace bow
