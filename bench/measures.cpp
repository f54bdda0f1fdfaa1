// The C++ half of bench/measures.py. It prints a name and seconds on each line, all on one thread.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <opencv2/imgproc.hpp>

#include "bow/base/io/files.h"
#include "bow/base/support/random.h"
#include "bow/base/support/stopwatch.h"
#include "bow/extract/decode.h"
#include "bow/search/measures/comparison.h"
#include "bow/search/measures/palettes.h"
#include "bow/search/measures/quadratic_form.h"

namespace bow {
namespace {

template <class Work>
void print_best_time(std::string_view name, const Work& work) {
  double best = INFINITY;
  for (int run = 0; run < 5; ++run) {
    const Stopwatch watch;
    work();
    best = std::min(best, watch.seconds());
  }
  fmt::print("{} {}\n", name, best);
}

/// The file holds doubles: a matrix of bin similarities, a covariance, then the vectors.
void time_vectors(const fs::path& path, size_t length) {
  const std::string bytes = read_file(path);
  const Rows<double> all{{reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double)},
                         length};
  const Rows<double> rows = all.slice(2 * length, all.size());
  // Search hands the bin-to-bin measures floats.
  const std::vector<float> floats(rows.values.begin(), rows.values.end());
  const std::vector<double> query(rows[0].begin(), rows[0].end());
  for (size_t i = 1; i <= static_cast<size_t>(Metric::kJaccard); ++i) {
    const Measure measure{.metric = static_cast<Metric>(i)};
    print_best_time(kMetricNames[i], [&] {
      Comparison(measure, query).distances(Rows<float>{floats, length});
    });
  }
  for (const Metric metric : {Metric::kQuadratic, Metric::kMahalanobis}) {
    Matrix matrix(length, length);
    std::copy_n(all[metric == Metric::kQuadratic ? 0 : length].begin(), length * length,
                matrix.values.begin());
    // This is a first query. Later ones reuse the form and the squares.
    print_best_time(name_of(metric), [&] {
      const QuadraticForm form =
          QuadraticForm(metric == Metric::kQuadratic ? matrix : inverse_covariance(matrix));
      const QuadraticForm::Query bound(form, query);
      for (size_t begin = 0; begin < rows.size(); begin += 96) {
        const Rows<double> run = rows.slice(begin, std::min(begin + 96, rows.size()));
        bound.distances(run, form.squares(run));
      }
    });
  }
}

/// The palettes of the photos, then of random parts of them, up to `count`.
std::vector<Palette> palettes_of(std::span<char*> paths, size_t count) {
  std::vector<Image> images;
  for (const char* path : paths) images.push_back(decode(read_file(path), 384).image);
  Random random(1);
  std::vector<Palette> palettes;
  for (size_t i = 0; i < count; ++i) {
    const Image& image = images[i % images.size()];
    const Size size =
        scaled(image.size(), i < images.size() ? 1 : 0.3 + 0.01 * static_cast<double>(random() % 40));
    const auto offset = [&](int room) { return static_cast<int>(random() % (room + 1)); };
    const Rect area{offset(image.width - size.width), offset(image.height - size.height), size.width,
                    size.height};
    palettes.push_back(describe_appearance(cropped(image, area)).palette);
  }
  return palettes;
}

void time_emd(std::span<const Palette> palettes, size_t queries) {
  std::vector<cv::Mat_<float>> signatures;
  for (const Palette& palette : palettes)
    signatures.emplace_back(cv::Mat(kDominantColours, 4, CV_8U, const_cast<Palette*>(&palette)));
  double ours = 0;
  double brute = 0;
  for (const uint32_t query : [&] {
         Random random(2);
         return draw(queries, palettes.size(), random);
       }()) {
    const Stopwatch pruned;
    const std::vector<NearPalette> nearest = nearest_palettes(palettes[query], palettes, 20);
    ours += pruned.seconds();

    const Stopwatch plain;
    std::vector<float> all(palettes.size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = cv::EMD(signatures[query], signatures[i], cv::DIST_L2);
    std::partial_sort(all.begin(), all.begin() + 20, all.end());
    brute += plain.seconds();
    for (size_t i = 0; i < 20; ++i) {
      if (std::abs(all[i] - nearest[i].distance) > 1e-3)
        throw std::runtime_error("the top 20 differ from brute force");
    }
  }
  const auto count = static_cast<double>(queries);
  fmt::print("emd-{0} {1}\nbrute-{0} {2}\n", palettes.size(), ours / count, brute / count);
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  const std::span<char*> arguments(argv, argc);
  try {
    if (argc == 4 && std::strcmp(argv[1], "vectors") == 0) {
      bow::time_vectors(argv[2], std::stoul(argv[3]));
    } else if (argc > 2 && std::strcmp(argv[1], "emd") == 0) {
      const std::vector<bow::Palette> palettes = bow::palettes_of(arguments.subspan(2), 20'000);
      bow::time_emd(std::span(palettes).first(1000), 100);
      bow::time_emd(palettes, 10);
    } else {
      throw std::runtime_error("run bench/measures.py, which runs this");
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
