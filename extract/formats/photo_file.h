#pragma once

#include <optional>
#include <string>

#include "bow/base/support/byte_budget.h"

namespace bow {

/// The bytes of a photo on disk. Threads wait rather than hold more than a gigabyte of them together.
class PhotoFile {
 public:
  /// Throws PhotoError with the cause alone, and UnreadablePhoto if the system could not read the file.
  explicit PhotoFile(const std::string& path);

  std::string_view bytes() const { return bytes_; }

 private:
  std::optional<ByteBudget::Claim> claim_;
  std::string bytes_;
};

/// Whether the extension is that of a photo, camera RAW included.
bool has_photo_name(std::string_view path);

/// Whether the name or the first bytes say that the file is a picture, even in a format that is not read.
bool may_be_photo(const std::string& path);

}  // namespace bow
