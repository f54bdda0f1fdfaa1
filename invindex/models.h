#pragma once

#include <filesystem>
#include <memory>

#include "bow/base/error.h"

namespace bow {

namespace fs = std::filesystem;

class Vocabulary;

/// The models folder has no index yet.
struct BOW_API NoIndex : Error {
  using Error::Error;
};

/// Damage that update_index can repair.
struct BOW_API DamagedIndex : DamageError {
  using DamageError::DamageError;
};

/// The folder that holds a vocabulary and an index, and where in it everything lies.
class BOW_API Models {
 public:
  static constexpr const char* kDefaultFolder = "models";

  explicit Models(const fs::path& folder = kDefaultFolder);

  const fs::path& root() const { return root_; }
  fs::path trained_vocabulary_file() const { return root_ / "vocabulary.bow"; }
  fs::path training_folders_file() const { return root_ / "trained-on.bow"; }
  fs::path labels_file() const { return root_ / "labels.bow"; }
  fs::path uploads() const { return root_ / "uploads"; }
  fs::path index() const { return root_ / "index"; }
  fs::path staging() const { return index() / "staged"; }
  fs::path lock_file() const { return index() / "lock"; }
  fs::path uploads_lock_file() const { return index() / "uploads-lock"; }
  fs::path manifest_file() const { return index() / "manifest.bow"; }
  fs::path manifest_copy() const { return index() / "manifest-copy.bow"; }
  fs::path segment_file(uint64_t id) const;
  fs::path file_table_file(uint64_t id) const;
  fs::path vocabulary_file(uint64_t id) const;

  /// Throws if the folder holds a user's own photos, which would never be indexed.
  void refuse_photos() const;

  /// Makes the folder, and that of the index within it.
  void create() const;

  /// What bow-train made last, if anything.
  std::shared_ptr<const Vocabulary> trained_vocabulary() const;

 private:
  fs::path root_;
};

}  // namespace bow
