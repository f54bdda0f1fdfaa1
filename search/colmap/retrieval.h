#pragma once

// Which pairs of a large set are worth matching.

#include <set>

#include "bow/base/monitor.h"
#include "bow/search/colmap/database.h"

namespace bow::colmap {

/// Where the index for retrieval lies until the pairs of a database are all matched.
fs::path retrieval_folder(const fs::path& database);

class Retrieval {
 public:
  /// Indexes the photos of `folder` in `models`, going on from what is there.
  Retrieval(const std::string& folder, const StoredImages& images, size_t top, const fs::path& models,
            const Monitor& monitor);

  /// Each image with its `top` most similar ones.
  std::set<ImagePair> similar_pairs() const;

  /// For each image, a few less likely partners from other parts, its neighbour by name among them.
  std::set<ImagePair> bridges(const std::map<ImageId, ImageId>& parts) const;

 private:
  std::vector<ImageId> by_name_;
  std::map<ImageId, std::vector<ImageId>> nearest_;
  std::map<ImageId, std::vector<ImageId>> further_;  ///< best first
};

}  // namespace bow::colmap
