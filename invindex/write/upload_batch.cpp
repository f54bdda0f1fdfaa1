#include "bow/invindex/write/upload_batch.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "bow/base/io/bytes.h"
#include "bow/base/io/files.h"
#include "bow/base/support/wording.h"
#include "bow/base/text.h"
#include "bow/extract/decode.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/extract/media/media_file.h"
#include "bow/invindex/read/commit.h"

namespace bow {
namespace {

constexpr size_t kLongestName = 230;  // leaves room for a checksum in a file system's 255 bytes

void require_plain_name(std::string_view name) {
  if (name.size() > kLongestName)
    throw UsageError(fmt::format("the name of a photo takes at most {} bytes", kLongestName), "shorten it");
  for (const std::string& part : split(name, '/')) {
    if (part.empty() || part[0] == '.' || is_hidden_folder(part) || printable(part) != part) {
      throw UsageError(fmt::format("cannot name a photo '{}'", printable(name)),
                       "use a name such as 1.jpg or eiffel/1.jpg");
    }
  }
}

}  // namespace

void check_upload(const NewUpload& upload, UploadCheck check) {
  const auto& [name, bytes] = upload;
  if (!name.empty()) require_plain_name(name);
  try {
    if (check == UploadCheck::kHeader && MediaFile(name, bytes).kind() == Kind::kPhoto) {
      photo_size(bytes);
    } else {
      check_pictures(name, bytes);
    }
  } catch (const PhotoError& error) {
    throw PhotoError(worded("cannot add {}: {}", name.empty() ? "the photo" : name, error.cause()),
                     error.remedy());
  }
}

UploadBatch::UploadBatch(const Models& models)
    : models_(models), lock_(models.uploads_lock_file(), O_RDWR | O_CREAT) {
  lock_.lock();
}

Upload UploadBatch::store(const NewUpload& upload) {
  const std::string& name = upload.name;
  const std::string_view bytes = upload.bytes;

  const std::string sum = fmt::format("{:016x}", checksum(bytes));
  fs::path file = models_.uploads() / (name.empty() ? sum : name);
  const auto holds_it = [&] { return fs::is_regular_file(file) && read_file(file) == bytes; };

  for (fs::path folder = file.parent_path(); folder != models_.uploads(); folder = folder.parent_path()) {
    if (fs::is_symlink(folder) || fs::is_regular_file(folder)) {
      throw UsageError(
          fmt::format("cannot name a photo '{}': {} is a file or a link", name, folder.filename().string()),
          "choose another folder");
    }
  }
  if (fs::exists(file) && !holds_it())
    file.replace_filename(file.stem().string() + '-' + sum + file.extension().string());
  if (holds_it()) return {file.string(), false};
  make_folder(file.parent_path());
  stored_.insert(file.string());
  write_atomically(file, bytes);
  return {file.string(), true};
}

void UploadBatch::withdraw_uncommitted() {
  PathSet surplus = std::exchange(stored_, {});
  if (surplus.empty()) return;
  try {
    for (const IndexedFile& file : open_commit(models_).snapshot.files()) surplus.erase(file.path);
  } catch (const NoIndex&) {
    // Then nothing was committed.
  }
  std::error_code ignored;
  for (const fs::path path : surplus) {
    fs::remove(path, ignored);
    if (path.parent_path() != models_.uploads()) fs::remove(path.parent_path(), ignored);  // if it is empty
  }
}

}  // namespace bow
