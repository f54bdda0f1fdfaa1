#include "bow/extract/appearance.h"

#include <gmock/gmock.h>

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "bow/base/support/random.h"
#include "bow/extract/opencv.h"

namespace bow {
namespace {

using testing::Each;
using testing::ElementsAre;

Image noise(Size size, int channels) {
  Image image(size, channels);
  Random random(1);
  for (uint8_t& value : image.pixels) value = static_cast<uint8_t>(random());
  return image;
}

/// Three quarters pure red, and pure blue on the right.
Image flag() {
  Image image({192, 192}, 3);
  as_mat(image).colRange(0, 144).setTo(cv::Scalar(255, 0, 0));
  as_mat(image).colRange(144, 192).setTo(cv::Scalar(0, 0, 255));
  return image;
}

TEST(Appearance, ColourHoldsTheRootOfEachShare) {
  std::array<uint8_t, 1000> expected{};
  expected[(0 * 10 + 9) * 5 + 4] = 255;
  expected[(13 * 10 + 9) * 5 + 4] = 147;  // 255 / sqrt(3)
  EXPECT_EQ(describe_appearance(flag()).colour, expected);
}

TEST(Appearance, DominantColoursAreInLabAndHeaviestFirst) {
  const auto palette = describe_appearance(flag()).palette;
  EXPECT_THAT(palette[0], ElementsAre(191, 53, 128 + 80, 128 + 67));
  EXPECT_THAT(palette[1], ElementsAre(64, 32, 128 + 79, 128 - 108));
  EXPECT_THAT(palette[2], Each(0));
}

TEST(Appearance, ShapeKnowsWhereAnEdgeIsAndWhichWayItFaces) {
  // The one edge falls from left to right, between the last two columns of cells.
  const auto shape = describe_appearance(flag()).shape;
  for (int bin = 0; bin < kShapeCells * kDirections; ++bin) {
    const int cell = bin / kDirections;
    const bool right_half = cell < 5 ? cell % 2 == 0 : (cell - 5) % 4 >= 2;
    EXPECT_EQ(shape[bin] > 0, right_half && bin % kDirections == kDirections / 2) << bin;
  }
}

TEST(Appearance, TextureIgnoresBrightnessButNotGrain) {
  Image dark = noise({192, 192}, 1);
  as_mat(dark) &= 127;
  Image bright(dark.size(), dark.channels);
  cv::add(as_mat(dark), 100, as_mat(bright));
  Image smooth(dark.size(), dark.channels);
  cv::blur(as_mat(dark), as_mat(smooth), {9, 9});
  const auto gap = [](const Image& a, const Image& b) {
    return cv::norm(describe_appearance(a).texture, describe_appearance(b).texture, cv::NORM_INF);
  };
  EXPECT_EQ(gap(dark, bright), 0);
  EXPECT_GT(gap(dark, smooth), 100);
}

TEST(Appearance, AWidePhotoIsAveragedAsASquareOneIs) {
  Image stripes({1536, 200}, 1);
  for (int x = 0; x < stripes.width; x += 4) as_mat(stripes).col(x) = 200;
  EXPECT_THAT(resized(stripes, {192, 192}).pixels, testing::Each(50));
}

TEST(Appearance, EverySizeOfImageFillsEveryPart) {
  for (const Size size : {Size{1, 1}, Size{1, 900}, Size{3000, 2}, Size{257, 255}, Size{640, 480}}) {
    for (const int channels : {1, 3}) {
      const Appearance found = describe_appearance(noise(size, channels));
      EXPECT_THAT(found.colour, testing::Contains(255));
      EXPECT_THAT(found.texture, testing::Contains(255));
      EXPECT_THAT(found.shape, testing::Contains(255));
      const auto add_weight = [](int sum, const auto& colour) { return sum + colour[0]; };
      EXPECT_EQ(std::accumulate(found.palette.begin(), found.palette.end(), 0, add_weight), 255);
    }
  }
}

TEST(Appearance, GreyIsDescribedAsItsRgbCopy) {
  const Image grey = noise({300, 200}, 1);
  EXPECT_EQ(describe_appearance(grey), describe_appearance(to_rgb(grey)));
}

}  // namespace
}  // namespace bow
