#include "bow/tests/support/temp_folder.h"

#include <fcntl.h>

#include <cstdlib>

#include "bow/base/error.h"

namespace bow {

TempFolder::TempFolder() {
  std::string pattern = (fs::temp_directory_path() / "bow-test-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) throw Error("cannot create " + pattern + ": " + system_reason());
  path_ = fs::canonical(pattern);
}

TempFolder::~TempFolder() {
  std::error_code error;
  fs::remove_all(path_, error);
}

std::string TempFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  File(file, O_WRONLY | O_CREAT | O_TRUNC).write_at(0, bytes);
  return file.string();
}

}  // namespace bow
