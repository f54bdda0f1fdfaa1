#include "bow/invindex/models.h"

#include <fmt/format.h>

#include "bow/base/support/wording.h"
#include "bow/extract/formats/photo_file.h"

namespace bow {

std::string segment_name(uint64_t id) { return fmt::format("segment-{:016x}.bow", id); }

void throw_damaged_index(const fs::path& file, std::string_view cause) {
  throw DamagedIndex(fmt::format("{} is damaged: {}", file.string(), cause),
                     worded("run bow-build-index to repair the index"));
}

fs::path Models::segment_file(uint64_t id) const { return index() / segment_name(id); }

fs::path Models::vocabulary_file(uint64_t id) const {
  return index() / fmt::format("vocabulary-{:016x}.bow", id);
}

void Models::refuse_photos() const {
  std::error_code error;
  if (!fs::exists(root_, error)) return;
  if (!fs::is_directory(root_))
    throw Error(fmt::format("{} is a file", root_.string()), worded("give --models a folder"));
  const bool ours = fs::exists(lock_file(), error) || fs::exists(manifest_file(), error);
  for (auto at =
           fs::recursive_directory_iterator(root_, fs::directory_options::skip_permission_denied, error);
       at != fs::end(at); at.increment(error)) {
    if (ours && at->path() == uploads()) at.disable_recursion_pending();
    if (has_photo_name(at->path().native())) {
      throw Error(fmt::format("{} holds photos, such as {}, so it cannot be the models folder",
                              root_.string(), at->path().lexically_relative(root_).string()),
                  worded("give --models a folder of its own"));
    }
  }
}

void Models::create() const {
  refuse_photos();
  make_folder(root_);
  make_folder(index());
}

std::shared_ptr<const Vocabulary> Models::trained_vocabulary() const {
  const fs::path file = trained_vocabulary_file();
  if (!fs::exists(file)) return nullptr;
  try {
    return std::make_shared<const Vocabulary>(MappedFile(file).bytes(), file.string());
  } catch (const DamageError& error) {
    throw DamageError(fmt::format("{} is damaged: {}", file.string(), error.what()),
                      worded("run bow-train again, or delete that file alone"));
  }
}

void check_output_file(const std::string& path) {
  if (path.empty()) return;
  if (!fs::is_directory(fs::absolute(path).parent_path()))
    throw Error(fmt::format("cannot write {}: its folder does not exist", path), "create it");
  if (!fs::exists(path)) return;
  if (!fs::is_regular_file(path))
    throw Error(fmt::format("cannot write {}: it is not a regular file", path), "name one");
  if (may_be_photo(path) || path.ends_with(".bow"))
    throw UsageError(fmt::format("{} is a photo or part of an index, and would be overwritten", path),
                     "name another file to write");
}

void require_present(const fs::path& file) {
  if (!fs::exists(file)) throw_damaged_index(file, "it is missing");
}

}  // namespace bow
