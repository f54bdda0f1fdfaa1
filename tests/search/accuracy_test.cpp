// A floor for accuracy, on real photos that are seen from far away, from the side, turned and in poor light.

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "bow/extract/decode.h"
#include "bow/extract/opencv.h"
#include "bow/tests/search/library.h"

namespace bow {
namespace {

constexpr std::array kFloorPhotos = {
    "aero1.jpg",  "aloeL.jpg",        "baboon.jpg",       "basketball1.png",
    "board.jpg",  "box_in_scene.png", "building.jpg",     "butterfly.jpg",
    "fruits.jpg", "graf1.png",        "home.jpg",         "leuvenA.jpg",
    "messi5.jpg", "rubberwhale1.png", "squirrel_cls.jpg", "starry_night.jpg"};

/// Each quarter of each photo is a picture of its own, so the other three are hard to tell from it.
std::vector<Image> photo_quarters() {
  std::vector<Image> quarters;
  for (const char* name : kFloorPhotos) {
    const Image photo = resized(to_grey(decode(read_file(sample_photo(name)), 1024).image), {480, 360});
    for (int i = 0; i < 4; ++i) quarters.push_back(cropped(photo, {i % 2 * 240, i / 2 * 180, 240, 180}));
  }
  return quarters;
}

/// The picture at three fifths of its size, squeezed further along some axis, dark, unevenly lit and noisy.
Image hard_view(const Image& picture, double degrees, cv::RNG& random) {
  const auto rotation = [](double angle) {
    return cv::Matx22d(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle));
  };
  const double axis = random.uniform(0.0, CV_PI);
  const cv::Matx22d linear =
      rotation(axis + degrees * CV_PI / 180) * cv::Matx22d(0.75, 0, 0, 0.45) * rotation(-axis);
  const cv::Vec2d shift = cv::Vec2d(60, 45) - linear * cv::Vec2d(120, 90);
  cv::Mat pixels;
  as_mat(picture).convertTo(pixels, CV_32F, 1.0 / 255);
  cv::GaussianBlur(pixels, pixels, {}, 1);
  cv::warpAffine(pixels, pixels,
                 cv::Matx23d(linear(0, 0), linear(0, 1), shift[0], linear(1, 0), linear(1, 1), shift[1]),
                 {120, 90}, cv::INTER_LINEAR, cv::BORDER_CONSTANT, 0.5);
  cv::pow(pixels, 1.5, pixels);
  cv::Mat light(5, 5, CV_32F);
  random.fill(light, cv::RNG::UNIFORM, 50, 200);
  cv::resize(light, light, pixels.size(), 0, 0, cv::INTER_CUBIC);
  cv::Mat noise(pixels.size(), CV_32F);
  random.fill(noise, cv::RNG::NORMAL, 0, 3);
  Image view({120, 90}, 1);
  cv::Mat(pixels.mul(light) + noise).convertTo(as_mat(view), CV_8U);
  return view;
}

TEST(Accuracy, HardViewsRankTheirPictureFirst) {
  const std::vector<Image> pictures = photo_quarters();
  std::map<std::string, std::string> files;
  for (size_t i = 0; i < pictures.size(); ++i) files[std::to_string(i) + ".jpg"] = encode_jpeg(pictures[i]);
  const Library library(files);
  cv::RNG random(1);
  // The floors lie a little under what is reached, of 64.
  for (const auto& [degrees, floor] : {std::pair(0, 50), {110, 15}}) {
    int right = 0;
    int wrong_matches = 0;
    for (size_t i = 0; i < pictures.size(); ++i) {
      const Result best = library.search(hard_view(pictures[i], degrees, random), {.top = 1}).results.at(0);
      const bool is_right = best.path.ends_with('/' + std::to_string(i) + ".jpg");
      right += static_cast<int>(is_right);
      wrong_matches += static_cast<int>(!is_right && best.verdict.match);
    }
    EXPECT_GE(right, floor) << degrees;
    EXPECT_EQ(wrong_matches, 0) << degrees;
  }
}

}  // namespace
}  // namespace bow
