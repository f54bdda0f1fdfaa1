#pragma once

#include "bow/base/api.h"
#include "bow/extract/media.h"
#include "bow/invindex/models.h"
#include "bow/vocab/train.h"

namespace bow {

struct IndexInfo {
  size_t images = 0;  ///< files
  size_t items = 0;   ///< photos, pages and frames
  size_t words = 0;
  size_t bytes = 0;  ///< of the segments, their file tables and the manifest
  size_t vocabulary_bytes = 0;
  size_t segments = 0;
  uint32_t format = 0;
  Method method = Method::kKMeans;
  Extractor extractor = Extractor::kFast;
  std::vector<std::string> folders;
  std::vector<std::string> excluded;  ///< the files and folders that were removed by name, and are kept out
  std::vector<std::string> advice;    ///< what the user should do next, if anything
  bool compact = false;
  Kinds kinds = kAllKinds;     ///< that a build reads
  std::string embedding = {};  ///< the name or the path of its model, if it has one
};

/// What to report for a models folder that has no index yet.
BOW_API IndexInfo empty_index_info();

/// For example "1000 words (kmeans, fast extractor)".
BOW_API std::string vocabulary_description(const IndexInfo& info);

/// Checks every checksum in the models folder, and returns a message for each damaged file.
BOW_API std::vector<std::string> check_models(const Models& models,
                                              Interface interface = Interface::kLibrary);

}  // namespace bow
