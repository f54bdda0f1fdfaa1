#include "bow/base/io/files.h"
#include "bow/base/support/wording.h"
#include "bow/extract/media/file_kind.h"
#include "bow/search/export.h"

namespace bow {

void check_output_file(const std::string& path) {
  if (path.empty()) return;
  if (!fs::is_directory(fs::absolute(path).parent_path()))
    throw Error(fmt::format("cannot write {}: its folder does not exist", path), "create it");
  if (!fs::exists(path)) return;
  if (!fs::is_regular_file(path))
    throw Error(fmt::format("cannot write {}: it is not a regular file", path), "name one");
  if (may_hold_pictures(path) || path.ends_with(".bow"))
    throw UsageError(fmt::format("{} is a photo or part of an index, and would be overwritten", path),
                     "name another file to write");
}

void write_output_file(const std::string& path, std::string_view bytes) {
  check_output_file(path);
  write_atomically(path, bytes);
}

}  // namespace bow
