#include "bow/vocab/train.h"

#include <fmt/format.h>

#include <atomic>
#include <bit>

#include "bow/base/os/huge_pages.h"
#include "bow/base/parallel.h"
#include "bow/base/support/random.h"
#include "bow/base/support/wording.h"
#include "bow/extract/analyse.h"
#include "bow/vocab/kmeans.h"
#include "bow/vocab/vocabulary.h"

namespace bow {
namespace {

// Descriptors sampled for each word. More than 256 gain little. With fewer than 32, a centre lies so close to
// its few features that their residuals, and so their signatures, are noise.
constexpr size_t kMostPerWord = 256;
constexpr size_t kLeastPerWordForDefaultK = 32;
/// The sample exceeds this size only where that is needed to give each word kLeastPerWord descriptors.
constexpr size_t kUsualSampleLimit = size_t{1} << 21;
constexpr size_t kLeastPerWord = 8;
// Taking fewer descriptors from each photo would give a more varied sample, but more photos would have to be
// read.
constexpr size_t kLeastPerPhoto = 512;

size_t planned_words(size_t photos, const TrainOptions& options) {
  // Every tree learns from the whole sample.
  if (options.method == Method::kForest) return size_t{1} << (options.forest.height - 1);
  return options.k > 0 ? options.k : suggested_words(photos);
}

std::vector<uint8_t> whiten_all(const LearnedWhitening& whitening, std::span<const Descriptor> sample) {
  const DescriptorMap map(whitening);
  std::vector<uint8_t> points;
  reserve_on_huge_pages(points, sample.size() * kMappedSize);
  points.resize(sample.size() * kMappedSize);
  parallel_runs(sample.size(), 4096, [&](size_t begin, size_t end) {
    std::ranges::copy(map(Vectors(sample).slice(begin, end)), &points[begin * kMappedSize]);
  });
  return points;
}

/// Up to `count` descriptors. A document or a video gives those of a few pictures, evenly spread.
std::vector<Descriptor> sample_of_file(const std::string& path, size_t count, const TrainOptions& options) {
  const MediaFile file(path);
  const auto pictures = open_pictures(file);
  const size_t available = pictures->pages() + static_cast<size_t>(pictures->duration());
  const size_t parts =
      std::clamp<size_t>(2 * count / options.extractor.max_features, 1, std::max<size_t>(available, 1));
  Random random = random_stream(options.seed, file.kind() == Kind::kVideo ? file.size() : file.checksum());
  std::vector<Descriptor> taken;
  for (size_t part = 0; part < parts; ++part) {
    const double share = (static_cast<double>(part) + 0.5) / static_cast<double>(parts);
    const Position position = file.kind() == Kind::kVideo
                                  ? Position{0, share * pictures->duration()}
                                  : Position{1 + static_cast<uint32_t>(share * pictures->pages())};
    const Features features =
        analyse(*pictures, position, {.extractor = options.extractor, .appearance = false}).features;
    for (const uint32_t f : draw(count / parts, features.descriptors.size(), random))
      taken.push_back(features.descriptors[f]);
  }
  return taken;
}

}  // namespace

Options options_of(TrainOptions& options) {
  ForestOptions& forest = options.forest;
  Options all = {
      count_option("k", options.k, 1, kMaxWords,
                   "Words of k-means (default: follows the size of the collection)"),
      choice_option("method", options.method, kMethodNames, "Kind of vocabulary"),
      count_option("iterations", options.iterations, 1, 1000, "Iterations of k-means"),
      count_option("seed", options.seed, 0, UINT64_MAX, "Seed of every random choice"),
      count_option("trees", forest.trees, 1, 64, "Forest: trees"),
      count_option("height", forest.height, 1, 21, "Forest: levels of a tree, the root included"),
      number_option("spill", forest.spill, 0, 0.9, "Forest: share of a node's points that go both ways"),
      count_option("min-items", forest.min_items, 1, UINT32_MAX,
                   "Forest: a node with fewer points is a leaf"),
      count_option("directions", forest.directions, 1, 1024, "Forest: directions drawn at each node"),
  };
  for (Option& option : options_of(options.extractor)) all.push_back(std::move(option));
  return all;
}

size_t suggested_words(size_t photos) {
  const size_t words = std::max(photos, std::min<size_t>(16 * photos, 65536));
  return std::min(std::bit_ceil(words), kMaxWords);
}

SamplePlan plan_sample(std::span<const std::string> photos, const TrainOptions& options) {
  if (options.method == Method::kForest) {
    if (options.k > 0)
      throw UsageError(worded("--k is for k-means"), worded("size a forest with --trees and --height"));
    check(options.forest);
  } else if (options.forest != ForestOptions()) {
    throw UsageError(
        worded("--trees, --height, --spill, --min-items and --directions need --method rpforest"));
  }
  const size_t words = planned_words(photos.size(), options);
  SamplePlan plan;
  plan.descriptors = std::max(std::min(kMostPerWord * words, kUsualSampleLimit), kLeastPerWord * words);
  // Allow each photo twice the average, since many photos have fewer than max_features features.
  plan.per_photo = std::max(kLeastPerPhoto, 2 * plan.descriptors / std::max<size_t>(1, photos.size()));
  Random random(options.seed);
  for (const uint32_t i : draw(photos.size(), photos.size(), random)) plan.photos.push_back(photos[i]);
  return plan;
}

std::vector<Descriptor> sample_descriptors(const SamplePlan& plan, const TrainOptions& options,
                                           const Monitor& monitor) {
  std::vector<Descriptor> sample;
  reserve_on_huge_pages(sample,
                        std::min(plan.descriptors, plan.photos.size() * options.extractor.max_features));
  std::atomic<bool> full = false;
  const auto read = [&](size_t i) -> Finish {
    std::vector<Descriptor> taken;
    try {
      monitor.reading(plan.photos[i]);
      taken = sample_of_file(plan.photos[i], plan.per_photo, options);
    } catch (const PhotoError& error) {
      return [&, i, error] { monitor.skip(plan.photos[i], error); };
    }
    return [&, i, taken = std::move(taken)] {
      const size_t count = std::min(taken.size(), plan.descriptors - sample.size());
      sample.insert(sample.end(), taken.begin(), taken.begin() + static_cast<ptrdiff_t>(count));
      full = sample.size() == plan.descriptors;
      const size_t expected = (i + 1) * plan.descriptors / std::max<size_t>(1, sample.size());
      monitor.progress("Reading photos", i + 1, std::min(plan.photos.size(), expected));
    };
  };
  parallel_ordered(plan.photos.size(), read, [&] { return full || monitor.cancelled(); });
  monitor.throw_if_cancelled();
  return sample;
}

std::shared_ptr<const Vocabulary> learn_vocabulary(std::span<const Descriptor> sample, size_t photos,
                                                   const TrainOptions& options, const Monitor& monitor) {
  if (sample.empty())
    throw Error("no photo gave any features", "train on readable photos with some detail in them");
  if (sample.size() < options.k) {
    throw Error(
        fmt::format("the photos have {} descriptors, fewer than the {} words", sample.size(), options.k),
        worded("add photos or lower --k"));
  }
  if (sample.size() < kLeastPerWord * options.k) {
    monitor.advise(worded(
        "{} descriptors are few for {} words, which weakens their signatures; leave --k out, or add photos",
        sample.size(), options.k));
  }
  // Learning a whitening takes true matches, and the built-in one suits any photos.
  VocabularyParts parts{options.extractor, builtin_vocabulary()->parts().whitening, {}};
  const std::vector<uint8_t> whitened = whiten_all(parts.whitening, sample);
  const Vectors points(whitened, kMappedSize);
  if (options.method == Method::kForest) {
    parts.forest = grow_forest(points, options.forest, options.seed, parts.centres, monitor);
  } else {
    const size_t supported =
        sample.size() / (sample.size() < kUsualSampleLimit ? kLeastPerWordForDefaultK : kLeastPerWord);
    const size_t k =
        options.k > 0 ? options.k : std::clamp<size_t>(std::bit_floor(supported), 1, suggested_words(photos));
    Clustering clustering = kmeans(points, {k, options.iterations, options.seed}, monitor);
    parts.centres = std::move(clustering.centroids);
    parts.cells = std::move(clustering.cells);
  }
  return std::make_shared<const Vocabulary>(std::move(parts));
}

}  // namespace bow
