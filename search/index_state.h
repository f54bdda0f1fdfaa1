#pragma once

// What an Index hides from programs. The library's own jobs reach it through state_of.

#include "bow/base/support/lazy.h"
#include "bow/invindex/read/commit.h"
#include "bow/search/index.h"
#include "bow/search/lookalike/lookalike.h"

namespace bow {

class IndexState {
 public:
  IndexState(Models folder, const IndexState* earlier)
      : models(std::move(folder)),
        commit(open_commit(models, earlier != nullptr ? &earlier->commit : nullptr)) {}

  const Lookalikes& lookalikes() const {
    return lookalikes_.get([&] {
      const bool large = commit.snapshot.size() >= Derived::kLeastPhotos;
      return Lookalikes(commit.snapshot, large ? Derived(models, commit.manifest_bytes) : Derived());
    });
  }

  const std::vector<std::pair<std::string, PhotoId>>& photos() const {
    return photos_.get([&] { return photos_by_path(commit.snapshot); });
  }

  const Models models;
  const Commit commit;

 private:
  Lazy<Lookalikes> lookalikes_;
  Lazy<std::vector<std::pair<std::string, PhotoId>>> photos_;
};

inline const Snapshot& snapshot_of(const Index& index) { return state_of(index).commit.snapshot; }

}  // namespace bow
