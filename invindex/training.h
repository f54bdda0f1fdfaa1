#pragma once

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
TrainReport train(const Models& models, std::span<const std::string> photos, const TrainOptions& options,
                  const Monitor& monitor = {});

// The steps of train() around sampling, for callers that sample elsewhere.
std::vector<std::string> training_photos(const Models& models, std::span<const std::string> photos,
                                         const Monitor& monitor);
void store_vocabulary(const Models& models, const Vocabulary& vocabulary,
                      std::span<const std::string> photos);

/// The folders that training last read, or else the current one: what an index without folders starts from.
std::vector<std::string> starting_folders(const Models& models);

/// Advice to train again if the collection is too large for its vocabulary, or else nothing.
std::string outgrown_advice(const Models& models, size_t photos, const Vocabulary& vocabulary);

}  // namespace bow
