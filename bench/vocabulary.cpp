// Learning a vocabulary from descriptors in a file. vocabulary.py runs this beside FAISS.

#include <fmt/format.h>

#include "bow/base/io/bytes.h"
#include "bow/base/io/files.h"
#include "bow/base/support/buckets.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/tools/command.h"
#include "bow/vocab/kmeans.h"
#include "bow/vocab/quantise/means.h"
#include "bow/vocab/train.h"
#include "bow/vocab/vocabulary.h"

namespace bow {
namespace {

/// Lloyd's algorithm from the same start as kmeans(), without cells.
std::vector<uint8_t> exact_kmeans(Vectors points, const KMeansOptions& options) {
  Clustering clustering{kmeans(points, {options.k, 0, options.seed}).centroids, {}};
  for (size_t iteration = 0; iteration < options.iterations; ++iteration) {
    const std::vector<uint32_t> labels = assign(points, clustering);
    const Buckets clusters(labels.size(), options.k, [&](size_t i) { return labels[i]; });
    for (size_t c = 0; c < options.k; ++c) {
      if (!clusters[c].empty()) mean_of(points, clusters[c], &clustering.centroids[c * points.dimension]);
    }
  }
  return clustering.centroids;
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command(
      "bow-bench-vocabulary", "Time training, features in hand.",
      "  bow-bench-vocabulary photos --count 256000 --descriptors sample.u8\n"
      "  bow-bench-vocabulary --count 256000 --descriptors sample.u8 --k 1000 --centres words.u8");
  std::vector<std::string> photos;
  std::string descriptors;
  std::string centres;
  size_t count = 0;
  bool exact = false;
  TrainOptions options;
  command.list("PHOTOS", photos, "Write the descriptors of these, and stop");
  command.text("descriptors", "FILE", descriptors, "128 bytes each");
  command.text("centres", "FILE", centres, "Where the words go");
  command.add({count_option("count", count, 1, UINT32_MAX, "Descriptors to use")});
  command.flag("exact", exact, "Search no cells");
  command.add(options_of(options));
  return command.run(argc, argv, [&] {
    if (!photos.empty()) {
      const SamplePlan plan{list_photos(photos, "models", {}), options.extractor.max_features, count};
      write_atomically(descriptors, bytes_of(sample_descriptors(plan, options, {})));
      return true;
    }
    const std::string bytes = read_file(descriptors).substr(0, count * kDescriptorSize);
    const std::span sample(reinterpret_cast<const Descriptor*>(bytes.data()), bytes.size() / kDescriptorSize);
    if (exact) {
      write_atomically(
          centres, bytes_of(exact_kmeans(Vectors(sample), {options.k, options.iterations, options.seed})));
      return true;
    }
    const Stopwatch stopwatch;
    // The peers cluster the descriptors as they are, so k-means is timed without the whitening.
    std::vector<uint8_t> words;
    if (options.method == Method::kKMeans) {
      words = kmeans(Vectors(sample), {options.k, options.iterations, options.seed}).centroids;
    } else {
      grow_forest(Vectors(sample), options.forest, options.seed, words);
    }
    fmt::print("seconds {}\n", stopwatch.seconds());
    write_atomically(centres, bytes_of(words));
    return true;
  });
}
