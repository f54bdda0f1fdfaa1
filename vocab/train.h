#pragma once

#include "bow/base/monitor.h"
#include "bow/base/option.h"
#include "bow/vocab/kmeans.h"
#include "bow/vocab/vocabulary.h"

namespace bow {

struct TrainOptions {
  size_t k = 0;  ///< words of k-means; zero lets the size follow the collection
  Method method = Method::kKMeans;
  size_t iterations = KMeansOptions().iterations;
  uint64_t seed = 0;
  ExtractorSettings extractor;
  ForestOptions forest;
};

Options options_of(TrainOptions& options);

/// The words that suit a collection of this many photos.
size_t suggested_words(size_t photos);

/// Which photos training reads, and how much it takes from them. Memory follows the words, not the photos.
struct SamplePlan {
  std::vector<std::string> photos;  ///< shuffled; read in this order until the sample is full
  size_t per_photo = 0;
  size_t descriptors = 0;
};

SamplePlan plan_sample(std::span<const std::string> photos, const TrainOptions& options);

/// Reads the plan's photos. Any run of them can be sampled elsewhere, and the samples joined in order.
std::vector<Descriptor> sample_descriptors(const SamplePlan& plan, const TrainOptions& options,
                                           const Monitor& monitor);

/// `photos` is the size of the collection that the sample stands for.
std::shared_ptr<const Vocabulary> learn_vocabulary(std::span<const Descriptor> sample, size_t photos,
                                                   const TrainOptions& options, const Monitor& monitor = {});

}  // namespace bow
