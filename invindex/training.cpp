#include "bow/invindex/training.h"

#include "bow/extract/media/file_kind.h"
#include "bow/invindex/read/commit.h"
#include "bow/invindex/sync/folder_scan.h"
#include "bow/invindex/sync/moves.h"
#include "bow/invindex/sync/training_folders.h"
#include "bow/invindex/write/crash_journal.h"

namespace bow {
namespace {

/// The photos within reach that the index holds, or that its next build will read.
PathSet collection_of(const Models& models, const Monitor& monitor) {
  if (!fs::exists(models.manifest_file())) return {};
  Places places;
  std::vector<IndexedFile> indexed;
  try {
    const Commit commit = open_commit(models);
    places = commit.manifest.places;
    indexed = commit.snapshot.files();
  } catch (const DamageError&) {
    // Training again is the way out of a lost vocabulary, so the remembered folders have to do.
    Manifest manifest = load_manifest(models.manifest_file(), read_manifest_bytes(models));
    follow_move(manifest.home, models, manifest.places, {});
    places = std::move(manifest.places);
  }
  const Scan disk = scan_folders(models, places, indexed, {}, monitor);
  for (const auto& [path, reason] : disk.unreachable) monitor.skipped(path, reason);
  PathSet photos;
  for (const FoundFile& file : disk.files) {
    if (may_be_wanted(file.path, places.kinds)) photos.insert(photos.end(), file.path);
  }
  return photos;
}

}  // namespace

std::vector<std::string> training_photos(const Models& models, std::span<const std::string> photos,
                                         const Monitor& monitor) {
  models.refuse_photos();
  PathSet unique = photos.empty() ? collection_of(models, monitor) : PathSet();
  if (unique.empty()) {
    const std::vector<std::string> names =
        photos.empty() ? starting_folders(models) : std::vector(photos.begin(), photos.end());
    for (const std::string& path : list_photos(names, models.root().string(), monitor))
      unique.insert(absolute_path(path));
  }
  return {unique.begin(), unique.end()};
}

void store_vocabulary(const Models& models, const Vocabulary& vocabulary,
                      std::span<const std::string> photos) {
  make_folder(models.root());
  write_atomically(models.trained_vocabulary_file(), vocabulary.save());
  const bool from_here =
      photos.empty() && !fs::exists(models.training_folders_file()) && !fs::exists(models.manifest_file());
  const std::array<std::string, 1> here = {"."};
  std::vector<std::string> folders;
  for (const std::string& name : from_here ? here : photos) {
    if (fs::is_directory(name)) folders.push_back(real_path(name));
  }
  if (!folders.empty()) remember_training_folders(models, folders);
}

TrainReport train(const Models& models, std::span<const std::string> photos, const TrainOptions& options,
                  const Monitor& monitor) {
  const std::vector<std::string> files = training_photos(models, photos, monitor);
  const CrashJournal journal(models, {files.begin(), files.end()});
  const std::vector<Descriptor> sample =
      sample_descriptors(plan_sample(files, options), options, journal.guarding(monitor));
  return train_on_sample(models, photos, sample, files.size(), options, monitor);
}

TrainReport train_on_sample(const Models& models, std::span<const std::string> photos,
                            std::span<const Descriptor> sample, size_t collection,
                            const TrainOptions& options, const Monitor& monitor) {
  const auto vocabulary = learn_vocabulary(sample, collection, options, monitor);
  store_vocabulary(models, *vocabulary, photos);
  return {collection, sample.size(), vocabulary->size()};
}

}  // namespace bow
