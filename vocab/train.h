#pragma once

#include <memory>

#include "bow/base/api.h"
#include "bow/base/monitor.h"
#include "bow/base/option.h"
#include "bow/vocab/kmeans.h"

namespace bow {

/// Maps descriptors to words. It is opaque to users of the library, who only pass it between calls.
class Vocabulary;

enum class Method : uint32_t { kKMeans, kForest };
constexpr std::array<std::string_view, 2> kMethodNames = {"kmeans", "rpforest"};

struct ForestOptions {
  size_t trees = 5;
  size_t height = 10;      ///< the root counts, so a tree has up to 2^(height - 1) leaves
  double spill = 0.1;      ///< the share of a node's points, around the median, that go both ways
  size_t min_items = 64;   ///< a node with fewer points is a leaf
  size_t directions = 10;  ///< the random directions tried at each node

  bool operator==(const ForestOptions&) const = default;
};

struct TrainOptions {
  size_t k = 0;  ///< the number of k-means words; zero chooses it from the size of the collection
  Method method = Method::kKMeans;
  size_t iterations = KMeansOptions().iterations;
  uint64_t seed = 0;
  ExtractorSettings extractor = kRetrievalSettings;
  ForestOptions forest;
};

BOW_API Options options_of(TrainOptions& options);

/// 16 words per photo, up to 65,536 words. Larger collections get one word per photo. The result is rounded
/// up to a power of two, and is at most kMaxWords.
size_t suggested_words(size_t photos);

/// Which photos training reads, and how many descriptors it takes. The sample grows with the number of words,
/// not of photos.
struct SamplePlan {
  std::vector<std::string> photos;  ///< shuffled; read in this order until the sample is full
  size_t per_photo = 0;
  size_t descriptors = 0;
};

BOW_API SamplePlan plan_sample(std::span<const std::string> photos, const TrainOptions& options);

/// Samples descriptors from the plan's photos. Consecutive ranges of them can be sampled separately, and the
/// samples concatenated in order.
BOW_API std::vector<Descriptor> sample_descriptors(const SamplePlan& plan, const TrainOptions& options,
                                                   const Monitor& monitor);

/// `photos` is the size of the collection that the sample stands for.
BOW_API std::shared_ptr<const Vocabulary> learn_vocabulary(std::span<const Descriptor> sample, size_t photos,
                                                           const TrainOptions& options,
                                                           const Monitor& monitor = {});

}  // namespace bow
