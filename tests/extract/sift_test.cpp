#include <cmath>
#include <numbers>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "bow/base/io/files.h"
#include "bow/base/support/random.h"
#include "bow/extract/decode.h"
#include "bow/extract/features.h"
#include "bow/extract/opencv.h"
#include "bow/extract/sift/describe.h"
#include "bow/extract/transform.h"
#include "bow/tests/support/property.h"
#include "bow/tests/support/sample_photos.h"

namespace bow {
namespace {

Image grey_sample(std::string_view name) {
  return to_grey(decode(read_file(sample_photo(name)), 1024).image);
}

double cosine_between(const Descriptor& a, const Descriptor& b) {
  const auto dot = [](const Descriptor& x, const Descriptor& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

/// The feature at that place, size and angle, if there is one.
const Descriptor* twin_of(const Keypoint& point, const Features& features, float slack) {
  for (size_t i = 0; i < features.keypoints.size(); ++i) {
    const Keypoint& other = features.keypoints[i];
    if (std::hypot(point.x - other.x, point.y - other.y) < slack * point.scale &&
        std::abs(std::log(point.scale / other.scale)) < slack &&
        std::cos(point.angle - other.angle) > std::cos(slack)) {
      return &features.descriptors[i];
    }
  }
  return nullptr;
}

class EveryExtractor : public testing::TestWithParam<Extractor> {
 protected:
  static Features extract(const Image& grey) { return extract_features(grey, {.extractor = GetParam()}); }
};

INSTANTIATE_TEST_SUITE_P(Sift, EveryExtractor,
                         testing::Values(Extractor::kFast, Extractor::kOpenCv, Extractor::kVlFeat,
                                         Extractor::kVlFeatAffine),
                         [](const auto& info) { return std::to_string(info.index); });

TEST_P(EveryExtractor, FindsABlobAtItsCentreAndSize) {
  Image image({96, 80}, 1);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      image.row(y)[x] = static_cast<uint8_t>(
          30.5 + 200 * std::exp(-(std::pow(x + 0.5 - 41.3, 2) + std::pow(y + 0.5 - 37.8, 2)) / (2 * 3 * 3)));
    }
  }
  const Features features = extract(image);
  ASSERT_FALSE(features.keypoints.empty());
  EXPECT_NEAR(features.keypoints[0].x, 41.3, 0.15);
  EXPECT_NEAR(features.keypoints[0].y, 37.8, 0.15);
  EXPECT_NEAR(features.keypoints[0].scale, 3 / std::exp2(1.0 / 6),
              0.2);  // a difference goes by its finer Gaussian
}

TEST_P(EveryExtractor, SharesOpenCvsAnglesAndBins) {
  const Image image = grey_sample("box.png");
  const Features reference = extract_features(image, {.extractor = Extractor::kOpenCv});
  const Features features = extract(image);
  double twins = 0;
  double cosines = 0;
  for (size_t i = 0; i < reference.keypoints.size(); ++i) {
    if (const Descriptor* twin = twin_of(reference.keypoints[i], features, 0.25F)) {
      ++twins;
      cosines += cosine_between(*twin, reference.descriptors[i]);
    }
  }
  // Adapting a region turns it and changes what it covers, so fewer have a twin.
  const bool affine = GetParam() == Extractor::kVlFeatAffine;
  EXPECT_GT(twins / static_cast<double>(reference.keypoints.size()), affine ? 0.15
                                                                     : GetParam() == Extractor::kVlFeat
                                                                         ? 0.5
                                                                         : 0.85);
  EXPECT_GT(cosines / twins, affine ? 0.9 : 0.97);
}

TEST_P(EveryExtractor, TakesAnySizeAndStaysInsideItAndTheBudget) {
  expect_property(GetParam() == Extractor::kFast ? 150 : 25, [] {
    const int longest = any_between(0, 3) == 0 ? 700 : 70;
    const Size size{any_between(1, longest), any_between(1, 4900 / longest + 10)};
    const int square = any_between(0, 9);  // 0 is noise, 9 is blank, and the rest are checkerboards
    Random random(any_between(0, 1000));
    Image image(size, 1);
    for (int y = 0; y < size.height && square < 9; ++y) {
      for (int x = 0; x < size.width; ++x)
        image.row(y)[x] = square == 0 ? random() : (x / square + y / square) % 2 * 255;
    }
    if (any_between(0, 1) == 0) image = upright(image, 5);
    const Features features = extract_features(image, {.extractor = GetParam(), .max_features = 20});
    RC_ASSERT(features.keypoints.size() <= (square == 9 ? 0U : 20U));
    RC_ASSERT(features.keypoints.size() == features.descriptors.size());
    for (const Keypoint& point : features.keypoints) {
      RC_ASSERT(point.x >= 0 && point.x <= image.width && point.y >= 0 && point.y <= image.height);
      RC_ASSERT(point.scale > 0 && point.angle >= 0 && point.angle <= 2 * std::numbers::pi + 1e-5);
    }
  });
}

TEST(FastSift, DescribesOpenCvsKeypointsAsOpenCvDoes) {
  const Image image = grey_sample("box_in_scene.png");
  const Features reference = extract_features(image, {.extractor = Extractor::kOpenCv});
  sift::ScaleSpace space;
  space.build(image, 0.01);
  const std::vector<Descriptor> descriptors = sift::describe(space, reference.keypoints);
  const double sum = std::inner_product(descriptors.begin(), descriptors.end(), reference.descriptors.begin(),
                                        0.0, std::plus(), cosine_between);
  EXPECT_GT(sum / static_cast<double>(descriptors.size()), 0.98);
}

TEST(FastSift, FeaturesTurnWithThePhoto) {
  const Image image = grey_sample("box.png");
  const Features features = extract_features(image, {});
  const Features turned = extract_features(upright(image, 6), {});
  size_t found = 0;
  for (size_t i = 0; i < features.keypoints.size(); ++i) {
    const Keypoint& point = features.keypoints[i];
    const Descriptor* twin =
        twin_of({static_cast<float>(image.height) - point.y, point.x, point.scale, point.angle + 1.5708F},
                turned, 0.2F);
    found += static_cast<size_t>(twin != nullptr && cosine_between(*twin, features.descriptors[i]) > 0.97);
  }
  EXPECT_GT(found, features.keypoints.size() * 8 / 10);
}

TEST(FastSift, APhotoLeavesNothingBehindForTheNext) {
  const Image image = grey_sample("box.png");
  const Features first = extract_features(image, {});
  extract_features(grey_sample("baboon.jpg"), {});
  EXPECT_EQ(extract_features(image, {}).descriptors, first.descriptors);
}

TEST(FastSift, ALargerBudgetOnlyAppends) {
  const Image image = grey_sample("box.png");
  for (const SiftVariant variant : {SiftVariant::kLowe, SiftVariant::kRetrieval}) {
    std::vector<Descriptor> many =
        extract_features(image, {.max_features = 2500, .variant = variant}).descriptors;
    many.resize(401);
    EXPECT_EQ(extract_features(image, {.max_features = 401, .variant = variant}).descriptors, many);
  }
}

TEST(FastSift, NoTwoKeypointsOfASmoothPhotoCoincide) {
  const std::vector<Keypoint> points = extract_features(grey_sample("orange.jpg"), {}).keypoints;
  ASSERT_GT(points.size(), 200);
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const float gap = std::hypot(points[i].x - points[j].x, points[i].y - points[j].y);
      ASSERT_TRUE(gap == 0 || gap > points[i].scale / 2 ||
                  std::abs(points[i].scale / points[j].scale - 1) > 0.2F);
    }
  }
}

TEST(FastSift, TextLeavesAPictureBesideItMoreOfTheBudget) {
  Image page({1000, 760}, 1);
  as_mat(page) = 255;
  Random random(1);
  for (int y = 20; y < 760; y += 20) {
    std::string line;
    while (line.size() < 90) line += static_cast<char>('a' + random() % 26);
    cv::putText(as_mat(page), line, {5, y}, cv::FONT_HERSHEY_COMPLEX, 0.6, 0, 1, cv::LINE_AA);
  }
  const cv::Rect place(300, 200, 400, 300);
  as_mat(resized(grey_sample("home.jpg"), {400, 300})).copyTo(as_mat(page)(place));
  const auto on_picture = [&](SiftVariant variant) {
    return std::ranges::count_if(extract_features(page, {.max_features = 2500, .variant = variant}).keypoints,
                                 [&](const Keypoint& point) {
                                   return cv::Rect2f(place).contains(cv::Point2f{point.x, point.y});
                                 });
  };
  EXPECT_GT(on_picture(SiftVariant::kRetrieval), on_picture(SiftVariant::kLowe) * 3 / 2);
}

TEST(FastSift, TransformedFeaturesAreThoseOfTheTransformedPhoto) {
  const Image image = grey_sample("box.png");
  const Features plain = extract_features(image, kRetrievalSettings);
  for (const QueryTransform transform : kQueryTransforms) {
    Image changed = upright(image, transform.mirrored ? 2 : 1);
    if (transform.negative) cv::bitwise_not(as_mat(changed), as_mat(changed));
    const Features expected = extract_features(changed, kRetrievalSettings);
    const Features found = transformed(plain, transform);
    std::array<size_t, 2> agreeing{};  // oriented, upright
    for (size_t i = 0; i < found.keypoints.size(); ++i) {
      const Descriptor* twin = twin_of(found.keypoints[i], expected, 0.2F);
      if (twin != nullptr && cosine_between(*twin, found.descriptors[i]) > 0.95)
        ++agreeing[found.keypoints[i].angle == kUprightAngle ? 1 : 0];
    }
    for (const size_t count : agreeing) EXPECT_GT(count, found.keypoints.size() / 3) << name_of(transform);
  }
}

}  // namespace
}  // namespace bow
