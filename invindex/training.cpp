#include "bow/invindex/training.h"

#include <fmt/format.h>

#include "bow/base/io/envelope.h"
#include "bow/base/text.h"
#include "bow/extract/formats/folder_listing.h"
#include "bow/extract/formats/photo_file.h"
#include "bow/invindex/read/commit.h"

namespace bow {
namespace {

constexpr std::string_view kFoldersMagic = "BOWPATHS";

/// The photos within reach that the index holds, or that its next build will read.
PathSet collection_of(const Models& models, const Monitor& monitor) {
  if (!fs::exists(models.manifest_file())) return {};
  const Manifest manifest = load_manifest(models, models.manifest_file(), read_manifest_bytes(models));
  PathSet skip(manifest.excluded.begin(), manifest.excluded.end());
  skip.insert(models.root().string());
  PathSet photos;
  for (FoundFile& file :
       list_folders({manifest.folders.begin(), manifest.folders.end()}, skip, monitor).files) {
    if (may_be_photo(file.path)) photos.insert(std::move(file.path));
  }
  try {
    for (auto& [path, photo] : photos_by_path(open_commit(models).snapshot)) {
      if (!photos.contains(path) && stamp_of(path) != 0) photos.insert(std::move(path));
    }
  } catch (const DamageError&) {
    // Training again is the way out of a lost vocabulary, and the folders have to do.
  }
  return photos;
}

/// Whether `other` has what `folder` begins with, leaving aside the models folder that was at `home`.
bool is_copy(const fs::path& folder, const fs::path& other, const fs::path& home) {
  constexpr size_t kWitnesses = 16;
  size_t alike = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (is_under(home.native(), entry.path().native())) continue;
    const fs::path twin = other / entry.path().filename();
    if (!fs::exists(twin, error) || fs::file_size(twin, error) != entry.file_size(error)) return false;
    if (++alike == kWitnesses) break;
  }
  return alike > 0;
}

}  // namespace

std::vector<std::string> starting_folders(const Models& models) {
  const fs::path file = models.training_folders_file();
  if (!fs::exists(file)) return {real_path(".")};
  std::vector<std::string> stored;
  try {
    stored = split(unseal(kFoldersMagic, read_file(file), file.string()), '\0');
    if (stored.size() < 2) throw DamageError("it names no folder");
  } catch (const DamageError& error) {
    throw DamageError(fmt::format("{} is damaged: {}", file.string(), error.what()),
                      "delete it, or name the photos");
  }
  // The models folder comes first. A folder may have been moved or copied along with it.
  std::vector<std::string> folders;
  for (const fs::path folder : std::span(stored).subspan(1)) {
    const std::string beside = absolute_path(models.root() / folder.lexically_relative(stored[0]));
    const bool came_along = fs::exists(folder) ? is_copy(folder, beside, stored[0]) : fs::exists(beside);
    folders.push_back(came_along ? beside : folder.string());
  }
  return folders;
}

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
  std::string folders;
  for (const std::string& name : from_here ? here : photos) {
    if (fs::is_directory(name)) folders += '\0' + real_path(name);
  }
  if (!folders.empty())
    write_atomically(models.training_folders_file(), seal(kFoldersMagic, models.root().string() + folders));
}

TrainReport train(const Models& models, std::span<const std::string> photos, const TrainOptions& options,
                  const Monitor& monitor) {
  const std::vector<std::string> files = training_photos(models, photos, monitor);
  const std::vector<Descriptor> sample = sample_descriptors(plan_sample(files, options), options, monitor);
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
