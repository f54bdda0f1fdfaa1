#include "bow/extract/formats/colour_profile.h"

#include <lcms2.h>

#include <memory>
#include <string>

namespace bow {

Image in_srgb(Image image, std::string_view profile) {
  if (profile.empty() || image.channels != 3) return image;
  // libvips would make the transform anew for each photo, and a camera gives all of them one profile.
  thread_local std::string last;
  thread_local std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(nullptr, cmsDeleteTransform);
  if (profile != last) {
    using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
    const Profile from(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
    const Profile to(cmsCreate_sRGBProfile(), cmsCloseProfile);
    transform.reset(from ? cmsCreateTransform(from.get(), TYPE_RGB_8, to.get(), TYPE_RGB_8,
                                              INTENT_RELATIVE_COLORIMETRIC, 0)
                         : nullptr);
    last = profile;
  }
  if (transform)
    cmsDoTransform(transform.get(), image.pixels.data(), image.pixels.data(), image.pixels.size() / 3);
  return image;
}

}  // namespace bow
