#include "bow/invindex/models.h"

#include <fmt/format.h>

#include "bow/base/io/files.h"
#include "bow/base/support/wording.h"
#include "bow/extract/media/file_kind.h"
#include "bow/invindex/format/segment.h"
#include "bow/vocab/vocabulary.h"

namespace bow {

Models::Models(const fs::path& folder) : root_(real_path(folder)) {}

fs::path Models::segment_file(uint64_t id) const { return index() / segment_name(id); }

fs::path Models::file_table_file(uint64_t id) const { return index() / fmt::format("files-{:016x}.bow", id); }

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
    return read_vocabulary(file);
  } catch (const DamageError& error) {
    throw DamageError(fmt::format("{} is damaged: {}", file.string(), error.what()),
                      worded("run bow-train again, or delete that file alone"));
  }
}

}  // namespace bow
