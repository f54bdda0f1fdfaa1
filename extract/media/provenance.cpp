#include "bow/extract/media/provenance.h"

#include "bow/extract/formats/decoders.h"
#include "bow/extract/formats/picture_format.h"

namespace bow {

Provenance provenance_of(std::string_view photo) {
  const StoredHeader header = stored_header(photo);
  ExifTags tags = exif_tags(header.exif);
  return {.has_camera_data = summarise_exif(header.exif).has_lens_data || !tags["Make"].empty() ||
                             !tags["Model"].empty() || !tags["DateTimeOriginal"].empty(),
          .taken = tags["DateTimeOriginal"],
          .taken_subsec = tags["SubSecTimeOriginal"],
          .is_jpeg = readable_format(photo) == &kJpeg,
          .is_heif = readable_format(photo) == &kHeif,
          .is_animated = header.is_animated,
          .is_richer = header.has_alpha || header.is_deep};
}

Metadata metadata_of(std::string_view photo) {
  const StoredHeader header = stored_header(photo);
  return {header.size, exif_tags(header.exif)};
}

}  // namespace bow
