#include "bow/search/duplicates/specimen.h"

#include <opencv2/imgproc.hpp>

#include "bow/extract/formats/colour_profile.h"
#include "bow/extract/opencv.h"
#include "bow/search/index_state.h"
#include "bow/search/query_source.h"

namespace bow {
namespace {

constexpr int kUsualSide = 1024;
constexpr int kSpecimenColourSide = 192;
/// A picture of 48 megapixels is read whole.
constexpr int kDetailedSide = 8192;
constexpr float kFlatnessOfPrint = 0.4F;

GreyPicture grey_of(const Picture& picture) { return {as_mat(to_grey(picture.image)).clone(), picture.full}; }

}  // namespace

std::shared_ptr<const Specimen> Specimens::get(ItemId photo) {
  return recent_.get(photo, [&] { return read(photo); });
}

Specimen Specimens::read(ItemId photo) const {
  const std::unique_ptr<MediaFile> file = open_unchanged(index_, photo);
  const Picture picture = open_pictures(*file)->read({}, any_picture_at(kUsualSide));
  Image colour(bounded(picture.image.size(), kSpecimenColourSide), picture.image.channels);
  cv::resize(as_mat(picture.image), as_mat(colour), {colour.width, colour.height}, 0, 0, cv::INTER_AREA);
  colour = to_rgb(in_srgb(std::move(colour), picture.profile));
  return {photo,
          grey_of(picture),
          as_mat(colour).clone(),
          provenance_of(file->bytes()),
          flatness_of(snapshot_of(index_).appearance(photo)) > kFlatnessOfPrint,
          file->size()};
}

GreyPicture Specimens::in_detail(const Specimen& specimen) const {
  const auto& [pixels, full] = specimen.grey;
  if (Size{pixels.cols, pixels.rows} == full) return specimen.grey;
  return grey_of(
      open_pictures(*open_unchanged(index_, specimen.photo))->read({}, any_picture_at(kDetailedSide)));
}

}  // namespace bow
