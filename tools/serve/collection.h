#pragma once

#include <mutex>

#include "bow/search/index.h"

namespace bow::serve {

/// The index of a models folder as it changes, by this process or another.
class Collection {
 public:
  explicit Collection(Models models) : models_(std::move(models)) {}

  const Models& models() const { return models_; }

  /// The latest commit, or null if there is none yet. It never waits for a writer.
  std::shared_ptr<const Index> latest();

 private:
  Models models_;
  std::mutex mutex_;
  std::shared_ptr<const Index> index_;
};

// A client's paths are looked up in the index exactly as they are, never on the disk, so that no answer tells
// what else lies there. `index` may be null.

// These throw 404.
PhotoId require_photo(const Index* index, const std::string& path);
void require_folder(const Index* index, const std::string& folder);
/// Whatever has taken a photo's place, such as a link to elsewhere, was never indexed.
void require_unchanged(const Index& index, PhotoId photo, std::string_view bytes);

}  // namespace bow::serve
