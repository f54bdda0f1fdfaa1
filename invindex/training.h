#pragma once

#include "bow/base/api.h"
#include "bow/invindex/models.h"
#include "bow/vocab/train.h"

namespace bow {

struct TrainReport {
  size_t photos = 0;  ///< in the collection; fewer may have been read
  size_t descriptors = 0;
  size_t words = 0;
};

/// Learns a vocabulary from files and folders, and stores it. The index stays as it is until its next
/// update. Without `photos` it reads those of the index and its folders, or else the starting folders.
BOW_API TrainReport train(const Models& models, std::span<const std::string> photos,
                          const TrainOptions& options, const Monitor& monitor = {});

// The steps of train() around sampling, for callers that sample elsewhere.
BOW_API std::vector<std::string> training_photos(const Models& models, std::span<const std::string> photos,
                                                 const Monitor& monitor);
BOW_API void store_vocabulary(const Models& models, const Vocabulary& vocabulary,
                              std::span<const std::string> photos);

/// Learns a vocabulary from a sample that stands for `collection` photos, and stores it.
BOW_API TrainReport train_on_sample(const Models& models, std::span<const std::string> photos,
                                    std::span<const Descriptor> sample, size_t collection,
                                    const TrainOptions& options, const Monitor& monitor = {});

}  // namespace bow
