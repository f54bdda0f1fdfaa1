// Our SIFT beside Debian's OpenCV on one core: speed, and quality on sequences with homographies.

#include <fmt/format.h>
#include <hwy/targets.h>
#include <malloc.h>

#include <fstream>
#include <numeric>
#include <opencv2/features2d.hpp>

#include "bow/base/io/files.h"
#include "bow/base/parallel.h"
#include "bow/base/support/squared_distance.h"
#include "bow/extract/decode.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/extract/opencv.h"
#include "bow/extract/sift/describe.h"
#include "bow/invindex/format/record.h"
#include "bow/search/verify/homography.h"
#include "bow/tools/command.h"
#include "bow/vocab/kmeans.h"

namespace bow {
namespace {

// The strongest features, which is how OpenCV spends a budget.
constexpr ExtractorSettings kFast{.scale_preference = 0};
constexpr ExtractorSettings kReference{.extractor = Extractor::kOpenCv, .scale_preference = 0};

/// Prints the milliseconds for each of `count` items, in the faster of two passes.
void time_each(const std::string& name, size_t count, const std::function<void(size_t)>& work) {
  double best = 1e9;
  for (int pass = 0; pass < 2; ++pass) {
    const Stopwatch stopwatch;
    for (size_t i = 0; i < count; ++i) work(i);
    best = std::min(best, stopwatch.seconds());
  }
  fmt::print("{} {}\n", name, 1e3 * best / static_cast<double>(count));
}

void time_extractors(const std::vector<Image>& photos, Size size) {
  std::vector<Image> images;
  images.reserve(photos.size());
  for (const Image& photo : photos) images.push_back(resized(to_grey(photo), size));
  const auto ours = [&](size_t i) { extract_features(images[i], kFast); };
  time_each(fmt::format("bow-{}", size.width), images.size(), ours);
  hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  time_each(fmt::format("avx2-{}", size.width), images.size(), ours);
  hwy::DisableTargets(0);
  const auto sift = cv::SIFT::create(static_cast<int>(kFast.max_features), 3, kFast.contrast);
  time_each(fmt::format("opencv-{}", size.width), images.size(), [&](size_t i) {
    std::vector<cv::KeyPoint> keypoints;
    cv::Mat descriptors;
    sift->detectAndCompute(as_mat(images[i]), cv::noArray(), keypoints, descriptors);
  });
}

void time_stages(const std::vector<std::string>& files, const std::vector<Image>& photos) {
  const size_t count = files.size();
  const auto vocabulary = builtin_vocabulary();
  std::vector<Image> greys(count);
  std::vector<Features> features(count);
  sift::ScaleSpace space;
  time_each("stage-decode", count, [&](size_t i) { greys[i] = to_grey(decode(files[i], 1024).image); });
  time_each("stage-sift", count,
            [&](size_t i) { features[i] = extract_features(greys[i], vocabulary->extractor()); });
  time_each("stage-scale-space-and-extrema", count, [&](size_t i) { space.build(greys[i], kFast.contrast); });
  time_each("stage-quantise", count, [&](size_t i) { quantise(*vocabulary, features[i]); });
  time_each("stage-global-features", count, [&](size_t i) { describe_appearance(photos[i]); });
  time_each("stage-all", count, [&](size_t i) { analyse_file(files[i], *vocabulary); });
}

double mean_cosine(const std::vector<Image>& photos) {
  const auto dot = [](const Descriptor& a, const Descriptor& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 1e-9);
  };
  double sum = 0;
  double count = 0;
  for (const Image& photo : photos) {
    const Features reference = extract_features(to_grey(photo), kReference);
    sift::ScaleSpace space;
    space.build(to_grey(photo), kFast.contrast);
    const std::vector<Descriptor> ours = sift::describe(space, reference.keypoints);
    for (size_t i = 0; i < ours.size(); ++i, ++count) {
      const Descriptor& theirs = reference.descriptors[i];
      sum += dot(ours[i], theirs) / std::sqrt(dot(ours[i], ours[i]) * dot(theirs, theirs));
    }
  }
  return sum / count;
}

/// Of the features of `a` that `map` takes into `b`: the share with a keypoint there (within 3 pixels and 1.4
/// times the scale), and the share whose nearest descriptor is such a keypoint's.
std::array<double, 2> repeatability_and_matching(const Features& a, const Features& b,
                                                 const Homography& map) {
  std::array<double, 2> hits{};
  double visible = 0;
  for (size_t i = 0; i < a.keypoints.size(); ++i) {
    const Point from{a.keypoints[i].x - 0.5F, a.keypoints[i].y - 0.5F};
    const Point to = map(from);
    if (!cv::Rect2d(0, 0, b.size.width, b.size.height).contains(cv::Point2d{to.x, to.y})) continue;
    ++visible;
    const float scale = a.keypoints[i].scale * std::sqrt(map.area_scale(from));
    const auto corresponds = [&](const Keypoint& point) {
      return std::hypot(point.x - 0.5F - to.x, point.y - 0.5F - to.y) < 3 &&
             std::abs(std::log2(point.scale / scale)) < 0.5F;
    };
    std::pair<uint32_t, size_t> nearest{UINT32_MAX, 0};
    for (size_t j = 0; j < b.keypoints.size(); ++j) {
      nearest = std::min(
          nearest, {squared_distance(a.descriptors[i].data(), b.descriptors[j].data(), kDescriptorSize), j});
    }
    hits[0] += std::any_of(b.keypoints.begin(), b.keypoints.end(), corresponds) ? 1 : 0;
    hits[1] += corresponds(b.keypoints.at(nearest.second)) ? 1 : 0;
  }
  return {hits[0] / visible, hits[1] / visible};
}

/// The share of keypoints that have an earlier one within half a sigma, at a scale within a fifth.
double near_duplicates(const std::vector<Image>& photos, const ExtractorSettings& settings) {
  double repeats = 0;
  double places = 0;
  for (const Image& photo : photos) {
    std::vector<Keypoint> seen;
    for (const Keypoint& point : extract_features(to_grey(photo), settings).keypoints) {
      // The directions of one keypoint count once.
      if (std::ranges::any_of(
              seen, [&](const Keypoint& other) { return other.x == point.x && other.y == point.y; }))
        continue;
      repeats += static_cast<double>(std::ranges::any_of(seen, [&](const Keypoint& other) {
        return std::abs(other.x - point.x) < point.scale &&
               std::hypot(other.x - point.x, other.y - point.y) < point.scale / 2 &&
               std::abs(other.scale / point.scale - 1) < 0.2F;
      }));
      seen.push_back(point);
      ++places;
    }
  }
  return repeats / places;
}

void measure_quality(const std::string& name, const ExtractorSettings& settings, const fs::path& sequences) {
  std::array<double, 2> sums{};
  double pairs = 0;
  for (const fs::directory_entry& sequence : fs::directory_iterator(sequences)) {
    const fs::path& folder = sequence.path();
    const auto features = [&](int n) {
      return extract_features(to_grey(decode(read_file(folder / fmt::format("img{}.jpg", n)), 4096).image),
                              settings);
    };
    const Features first = features(1);
    for (int n = 2; n <= 6; ++n, ++pairs) {
      Homography map;
      std::ifstream file(folder / fmt::format("H1to{}p", n));
      for (float& value : map.h) file >> value;
      const auto shares = repeatability_and_matching(first, features(n), map);
      sums = {sums[0] + shares[0], sums[1] + shares[1]};
    }
  }
  fmt::print("repeatability-{0} {1}\nmatching-{0} {2}\n", name, sums[0] / pairs, sums[1] / pairs);
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-bench-sift", "Time SIFT beside OpenCV's. stages.py runs this.",
                  "  bow-bench-sift a.jpg b.jpg");
  std::vector<std::string> names;
  std::string sequences;
  command.list("PHOTOS", names, "Files or folders", true);
  command.text("sequences", "DIR", sequences, "Folders of img1.jpg to img6.jpg and H1to2p to H1to6p");
  return command.run(argc, argv, [&] {
    limit_threads(1);
    // OpenCV allocates its pyramid anew for each photo, and is at its fastest if the heap keeps the pages.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 1 << 30);
    std::vector<std::string> files;
    std::vector<Image> photos;
    for (const std::string& path : list_photos(names, "models", {})) {
      files.push_back(read_file(path));
      photos.push_back(decode(files.back(), 1024).image);
    }
    time_stages(files, photos);
    for (const Size size : {Size{640, 480}, Size{1024, 768}}) time_extractors(photos, size);
    fmt::print("cosine {}\n", mean_cosine(photos));
    fmt::print("duplicates-bow {}\nduplicates-opencv {}\n", near_duplicates(photos, {}),
               near_duplicates(photos, {.extractor = Extractor::kOpenCv}));
    if (!sequences.empty()) {
      measure_quality("bow", kFast, sequences);
      measure_quality("opencv", kReference, sequences);
    }
    return true;
  });
}
