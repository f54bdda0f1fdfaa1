#include "bow/invindex/sync/training_folders.h"

#include <fmt/format.h>

#include "bow/base/io/archive.h"
#include "bow/invindex/sync/fingerprint.h"
#include "bow/invindex/sync/moves.h"

namespace bow {
namespace {

constexpr FileKind kTrainingFoldersFile{"BOWPATHS", 2};

/// Where the models folder was, and each folder with its fingerprint.
using TrainingFolders = std::pair<std::string, std::vector<std::pair<std::string, Fingerprint>>>;

/// Version 1 holds the paths alone, separated by NUL, so the fingerprints are taken now.
TrainingFolders parse_version_1(std::string_view payload, const Models& models) {
  const std::vector<std::string> paths = split(payload, '\0');
  if (paths.size() < 2) throw DamageError("it names no folder");
  TrainingFolders stored{paths[0], {}};
  for (const std::string& path : std::span(paths).subspan(1))
    stored.second.emplace_back(
        path, paths[0] == models.root() ? Fingerprint() : fingerprint_on_disk(path, Models(paths[0])));
  return stored;
}

TrainingFolders read_training_folders(const Models& models) {
  const fs::path file = models.training_folders_file();
  try {
    const std::string bytes = read_file(file);
    const Unsealed sealed = unseal(kTrainingFoldersFile, bytes, file.string());
    return sealed.version == 1 ? parse_version_1(sealed.payload, models)
                               : deserialise<TrainingFolders>(sealed.payload);
  } catch (const DamageError& error) {
    throw DamageError(fmt::format("{} is damaged: {}", file.string(), error.what()),
                      "name the photos, or delete that file alone");
  }
}

}  // namespace

void remember_training_folders(const Models& models, std::span<const std::string> folders) {
  TrainingFolders stored{models.root().string(), {}};
  for (const std::string& folder : folders)
    stored.second.emplace_back(folder, fingerprint_on_disk(folder, models));
  write_atomically(models.training_folders_file(), seal(kTrainingFoldersFile, serialise(stored)));
}

std::vector<std::string> starting_folders(const Models& models) {
  if (!fs::exists(models.training_folders_file())) return {real_path(".")};
  const auto [home, stored] = read_training_folders(models);
  std::vector<std::string> folders;
  for (const auto& [folder, fingerprint] : stored) {
    const std::string beside = beside_models(folder, home, models);
    folders.push_back(beside != folder && has_gone_to(fingerprint, folder, beside) ? beside : folder);
  }
  return folders;
}

}  // namespace bow
