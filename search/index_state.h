#pragma once

// What an Index hides from programs. The library's own jobs reach it through state_of.

#include "bow/base/support/lazy.h"
#include "bow/invindex/labels/label_lookup.h"
#include "bow/invindex/read/commit.h"
#include "bow/search/index.h"
#include "bow/search/lookalike/lookalike.h"

namespace bow {

class IndexState {
 public:
  IndexState(Models folder, const IndexState* earlier)
      : models(std::move(folder)),
        labels_stamp(stamp_of(models.labels_file())),
        commit(open_commit(models, earlier != nullptr ? &earlier->commit : nullptr)) {}

  const Lookalikes& lookalikes() const {
    return lookalikes_.get([&] {
      const bool large = commit.snapshot.size() >= Derived::kLeastPhotos;
      return Lookalikes(commit.snapshot,
                        large ? Derived(models, commit.manifest_bytes, commit.snapshot) : Derived());
    });
  }

  const std::vector<std::pair<std::string, ItemId>>& photos() const {
    return photos_.get([&] { return items_by_path(commit.snapshot); });
  }

  const LabelLookup& labels() const {
    return *labels_.get([&] {
      if (labels_stamp == 0) return std::make_unique<LabelLookup>();
      return std::make_unique<LabelLookup>(read_labels(models), commit.snapshot, photos());
    });
  }

  /// The folders that more than one root covers.
  const PathSet& shared_places() const {
    return shared_places_.get([&] {
      std::vector<Root> roots = commit.manifest.places.roots;
      std::ranges::sort(roots, {}, &Root::path);
      PathSet seen;
      PathSet shared;
      for (const Root& root : roots) (covers(seen, root.path) ? shared : seen).insert(root.path);
      return shared;
    });
  }

  const Models models;
  const uint64_t labels_stamp;  ///< zero if there are none
  const Commit commit;

 private:
  Lazy<Lookalikes> lookalikes_;
  Lazy<std::unique_ptr<LabelLookup>> labels_;
  Lazy<PathSet> shared_places_;
  Lazy<std::vector<std::pair<std::string, ItemId>>> photos_;
};

inline const Snapshot& snapshot_of(const Index& index) { return state_of(index).commit.snapshot; }

inline const EmbeddingModel& embedding_model_of(const Index& index) {
  return state_of(index).commit.manifest.places.embedding;
}

/// Null unless the index has a model, and a search with these options uses it.
std::shared_ptr<const Embedder> embedder_for(const Index& index, const SearchOptions& options);

/// The deepest folder that holds the indexed folders. The index must not be empty.
std::string common_folder(const Index& index);

/// The path that the index knows a user's file or folder by.
std::string known_path(const Index& index, const std::string& name);

/// The photos in a user's folder, sorted by path. If there are none, it throws an Error that names `option`.
std::vector<ItemId> photos_under(const Index& index, const std::string& name, const Message& option);

/// The files of the results, each once and as Index::photos() has it.
std::vector<ItemId> files_of(const Index& index, const Answer& answer);

/// A query without features has nothing to compare by words alone.
bool can_answer(const PreparedQuery& query, const SearchOptions& options);

}  // namespace bow
