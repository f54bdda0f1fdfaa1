#pragma once

#include <memory>

#include "bow/base/api.h"
#include "bow/base/monitor.h"
#include "bow/base/option.h"
#include "bow/vocab/kmeans.h"

namespace bow {

/// Maps descriptors to words. Programs only hand it from one call to the next.
class Vocabulary;

enum class Method : uint32_t { kKMeans, kForest };
constexpr std::array<std::string_view, 2> kMethodNames = {"kmeans", "rpforest"};

struct ForestOptions {
  size_t trees = 5;
  size_t height = 10;      ///< the root counts, so a tree has up to 2^(height - 1) leaves
  double spill = 0.1;      ///< the share of a node's points, around the median, that go both ways
  size_t min_items = 64;   ///< a node with fewer points is a leaf
  size_t directions = 10;  ///< drawn at each node

  bool operator==(const ForestOptions&) const = default;
};

struct TrainOptions {
  size_t k = 0;  ///< words of k-means; zero lets the size follow the collection
  Method method = Method::kKMeans;
  size_t iterations = KMeansOptions().iterations;
  uint64_t seed = 0;
  ExtractorSettings extractor;
  ForestOptions forest;
};

BOW_API Options options_of(TrainOptions& options);

/// The words that suit a collection of this many photos.
size_t suggested_words(size_t photos);

/// Which photos training reads, and how many descriptors it takes. The sample grows with the number of words,
/// not of photos.
struct SamplePlan {
  std::vector<std::string> photos;  ///< shuffled; read in this order until the sample is full
  size_t per_photo = 0;
  size_t descriptors = 0;
};

BOW_API SamplePlan plan_sample(std::span<const std::string> photos, const TrainOptions& options);

/// Reads the plan's photos. Any run of them can be sampled elsewhere, and the samples joined in order.
BOW_API std::vector<Descriptor> sample_descriptors(const SamplePlan& plan, const TrainOptions& options,
                                                   const Monitor& monitor);

/// `photos` is the size of the collection that the sample stands for.
BOW_API std::shared_ptr<const Vocabulary> learn_vocabulary(std::span<const Descriptor> sample, size_t photos,
                                                           const TrainOptions& options,
                                                           const Monitor& monitor = {});

}  // namespace bow
