#pragma once

#include <mutex>

#include "bow/invindex/update.h"
#include "bow/search/index.h"

namespace bow {

/// The index of a models folder as it changes, by this process or another. It is for programs that run for
/// long, and any number of threads may share it.
class BOW_API Collection {
 public:
  explicit Collection(Models models) : models_(std::move(models)) {}

  const Models& models() const { return models_; }

  /// The latest commit. It never waits for a writer. Throws NoIndex if there is none yet.
  std::shared_ptr<const Index> latest();

  /// Adds, uploads and removes as update_index does. The threads of this process take turns.
  UpdateReport update(const Update& update, const Monitor& monitor = {});

 private:
  Models models_;
  std::mutex writing_;
  std::mutex opening_;
  std::shared_ptr<const Index> index_;
};

}  // namespace bow
