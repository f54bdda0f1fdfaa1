// Learns the built-in vocabulary: first the whitening, from photos and distorted copies of them, and then the
// words. models/remake runs it.

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "bow/base/io/files.h"
#include "bow/base/parallel.h"
#include "bow/extract/decode.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/extract/opencv.h"
#include "bow/extract/transform.h"
#include "bow/tools/command.h"
#include "bow/vocab/vocabulary.h"

namespace bow {
namespace {

constexpr KMeansOptions kWords{.k = 16384, .iterations = 12};
/// The share of upright pairs in which one is a negative, since a sign or a logo is printed both ways, and a
/// window that is dark by day is lit at night.
constexpr float kNegativeShare = 0.1F;

struct DistortedCopy {
  Image image;
  cv::Matx23f map;  ///< from the photo's pixel indices to the copy's
};

/// The photo from another side, blurred, in another light and with noise.
DistortedCopy distorted_copy(const Image& photo, cv::RNG& random) {
  const auto rotation = [](float angle) {
    return cv::Matx22f(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle));
  };
  const float stretch = std::exp(random.uniform(0.0F, 0.4F));
  const float axis = random.uniform(0.0F, std::numbers::pi_v<float>);
  const auto roll = static_cast<float>(random.gaussian(0.08));
  const float zoom = std::exp(random.uniform(-0.5F, 0.2F));
  const cv::Matx22f linear =
      rotation(roll + axis) * cv::Matx22f(zoom * stretch, 0, 0, zoom / stretch) * rotation(-axis);
  const cv::Vec2f centre = cv::Vec2f(cv::Vec2i(photo.width - 1, photo.height - 1)) / 2;
  const cv::Vec2f shift = centre - linear * centre;
  DistortedCopy copy{Image(photo.size(), 1),
                     {linear(0, 0), linear(0, 1), shift[0], linear(1, 0), linear(1, 1), shift[1]}};

  cv::Mat pixels;
  as_mat(photo).convertTo(pixels, CV_32F, 1.0 / 255);
  cv::GaussianBlur(pixels, pixels, {}, random.uniform(0.3, 1.2));
  const int lamps = random.uniform(4, 24);
  cv::Mat light(lamps, lamps, CV_32F);
  random.fill(light, cv::RNG::NORMAL, 0, random.uniform(0.0, 0.4));
  cv::resize(light, light, pixels.size(), 0, 0, cv::INTER_CUBIC);
  cv::exp(light, light);
  cv::pow(pixels.mul(light), std::exp(random.gaussian(0.35)), pixels);
  cv::warpAffine(pixels, pixels, copy.map, pixels.size(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
  cv::Mat noise(pixels.size(), CV_32F);
  random.fill(noise, cv::RNG::NORMAL, 0, random.uniform(0.0, 0.02));
  cv::Mat(pixels + noise).convertTo(as_mat(copy.image), CV_8U, 255);
  return copy;
}

/// The feature of the copy that is nearest to where `point` goes, and has its scale and direction.
std::optional<size_t> counterpart(const Keypoint& point, const cv::Matx23f& map, const Features& copy) {
  constexpr float kScaleSlack = 1.35F;
  constexpr float kLeastCosine = 0.92F;
  const cv::Vec2f place = map * cv::Vec3f(point.x - 0.5F, point.y - 0.5F, 1) + cv::Vec2f(0.5F, 0.5F);
  const cv::Vec2f heading = map * cv::Vec3f(std::cos(point.angle), std::sin(point.angle), 0);
  const float scale = point.scale * std::sqrt(map(0, 0) * map(1, 1) - map(0, 1) * map(1, 0));
  const bool upright = point.angle == kUprightAngle;
  std::optional<size_t> nearest;
  float least = scale * scale;
  for (size_t i = 0; i < copy.keypoints.size(); ++i) {
    const Keypoint& other = copy.keypoints[i];
    const float gap =
        (other.x - place[0]) * (other.x - place[0]) + (other.y - place[1]) * (other.y - place[1]);
    if (gap >= least || std::max(scale, other.scale) > kScaleSlack * std::min(scale, other.scale) ||
        (other.angle == kUprightAngle) != upright)
      continue;
    if (!upright && std::cos(other.angle - std::atan2(heading[1], heading[0])) < kLeastCosine) continue;
    nearest = i;
    least = gap;
  }
  return nearest;
}

/// Sums over the descriptors of one photo, or of all.
struct Moments {
  cv::Mat sum = cv::Mat::zeros(1, kDescriptorSize, CV_64F);
  cv::Mat products = cv::Mat::zeros(kDescriptorSize, kDescriptorSize, CV_64F);
  cv::Mat pair_products = products.clone();  ///< of the differences within true pairs
};

cv::Mat rows_of(std::vector<Descriptor> descriptors) {
  cv::Mat rows;
  cv::Mat(static_cast<int>(descriptors.size()), kDescriptorSize, CV_8U, descriptors.data())
      .convertTo(rows, CV_64F);
  return rows;
}

/// Writes the descriptors of the photo and of a distorted copy, and returns their moments.
Moments study(const std::string& path, uint64_t seed, std::vector<Descriptor>& descriptors) {
  cv::RNG random(seed + 1);
  const Image photo = to_grey(decode(read_file(path), kRetrievalSettings.max_side).image);
  const DistortedCopy copy = distorted_copy(photo, random);
  const Features original = extract_features(photo, kRetrievalSettings);
  const Features distorted = extract_features(copy.image, kRetrievalSettings);
  const Features negative = transformed(distorted, {.negative = true});
  std::vector<Descriptor> firsts;
  std::vector<Descriptor> seconds;
  for (size_t i = 0; i < original.keypoints.size(); ++i) {
    const std::optional<size_t> other = counterpart(original.keypoints[i], copy.map, distorted);
    if (!other) continue;
    const bool invert =
        original.keypoints[i].angle == kUprightAngle && random.uniform(0.0F, 1.0F) < kNegativeShare;
    firsts.push_back(original.descriptors[i]);
    seconds.push_back((invert ? negative : distorted).descriptors[*other]);
  }
  // The copy goes in mirrored, which makes the sample more varied.
  descriptors = transformed(distorted, {.mirrored = true}).descriptors;
  descriptors.insert(descriptors.end(), original.descriptors.begin(), original.descriptors.end());
  Moments moments;
  if (!firsts.empty()) cv::mulTransposed(rows_of(firsts) - rows_of(seconds), moments.pair_products, true);
  if (descriptors.empty()) return moments;
  cv::mulTransposed(rows_of(descriptors), moments.products, true);
  cv::reduce(rows_of(descriptors), moments.sum, 0, cv::REDUCE_SUM);
  return moments;
}

/// Makes the differences within true pairs equal in all directions, and keeps the directions along which all
/// descriptors then vary most. A random rotation shares that variance among the bits of a signature.
LearnedWhitening learn_whitening(const Moments& moments, size_t count) {
  const cv::Mat mean = moments.sum / static_cast<double>(count);
  const cv::Mat covariance = moments.products / static_cast<double>(count) - mean.t() * mean;
  cv::Mat values;
  cv::Mat axes;
  cv::eigen(moments.pair_products, values, axes);
  cv::pow(values, -0.5, values);
  const cv::Mat whitening = cv::Mat::diag(values) * axes;
  cv::eigen(whitening * covariance * whitening.t(), values, axes);
  cv::Mat noise(kMappedSize, kMappedSize, CV_64F);
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, 0, 1);
  const cv::Mat map = cv::SVD(noise).u * axes.rowRange(0, kMappedSize) * whitening;
  LearnedWhitening learned;
  map.reshape(1, 1).convertTo(learned.directions, CV_8U, 127 / cv::norm(map, cv::NORM_INF), 128);
  mean.convertTo(learned.mean, CV_8U);
  return learned;
}

Vocabulary learn_builtin(const std::vector<std::string>& photos, const Monitor& monitor) {
  std::vector<Descriptor> sample;
  Moments all;
  const auto work = [&](size_t i) -> Finish {
    std::vector<Descriptor> descriptors;
    const Moments moments = study(photos[i], i, descriptors);
    return [&, moments, descriptors] {
      sample.insert(sample.end(), descriptors.begin(), descriptors.end());
      all.sum += moments.sum;
      all.products += moments.products;
      all.pair_products += moments.pair_products;
    };
  };
  parallel_ordered(photos.size(), work, monitor.cancelled);
  const LearnedWhitening whitening = learn_whitening(all, sample.size());
  const std::vector<uint8_t> points = DescriptorMap(whitening)(Vectors(sample));
  Clustering words = kmeans({points, kMappedSize}, kWords, monitor);
  return Vocabulary({kRetrievalSettings, whitening, std::move(words.centroids), std::move(words.cells)});
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-learn-builtin", "Learn the built-in vocabulary.",
                  "  bow-learn-builtin photos --out models/builtin.bow");
  std::vector<std::string> names;
  std::string out;
  command.list("PHOTOS", names, "Files or folders", true);
  command.text("out", "FILE", out, "Where the vocabulary goes");
  return command.run(argc, argv, [&] {
    write_atomically(out, learn_builtin(list_photos(names, "models", {}), command.console.monitor()).save());
    return true;
  });
}
