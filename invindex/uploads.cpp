#include "bow/invindex/uploads.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "bow/base/io/bytes.h"
#include "bow/base/support/wording.h"
#include "bow/base/text.h"
#include "bow/extract/decode.h"
#include "bow/extract/formats/folder_listing.h"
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

Upload store_upload(const Models& models, std::string_view name, std::string_view bytes) {
  if (!name.empty()) require_plain_name(name);
  try {
    decode(bytes, kLeastMaxSide);
  } catch (const PhotoError& error) {
    throw PhotoError(worded("cannot add {}: {}", name.empty() ? "the photo" : name, error.cause()),
                     error.remedy());
  }
  models.create();
  // The lock file marks the folder as ours, so that an upload before the first commit is not taken for a
  // user's own photo.
  if (!fs::exists(models.lock_file())) File(models.lock_file(), O_WRONLY | O_CREAT).sync();

  const std::string sum = fmt::format("{:016x}", checksum(bytes));
  fs::path file = models.uploads() / (name.empty() ? sum : name);
  const auto holds_it = [&] { return fs::is_regular_file(file) && read_file(file) == bytes; };
  const File lock(models.uploads_lock_file(), O_RDWR | O_CREAT);  // against threads and processes alike
  if (::flock(lock.handle(), LOCK_EX) != 0)
    throw Error(fmt::format("cannot lock {}: {}", models.uploads().string(), system_reason()));
  for (fs::path folder = file.parent_path(); folder != models.uploads(); folder = folder.parent_path()) {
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
  write_atomically(file, bytes);
  return {file.string(), true};
}

void withdraw_uploads(const Models& models, std::span<const Upload> uploads) {
  PathSet surplus;
  for (const Upload& upload : uploads) {
    if (upload.is_new) surplus.insert(upload.path);
  }
  try {
    const Snapshot index = open_commit(models).snapshot;
    index.for_each_photo([&](PhotoId photo) { surplus.erase(index.path(photo)); });
  } catch (const NoIndex&) {
    // Then nothing was committed.
  }
  std::error_code ignored;
  for (const std::string& path : surplus) fs::remove(path, ignored);
}

}  // namespace bow
