#pragma once

#include "bow/base/api.h"
#include "bow/invindex/models.h"

namespace bow {

struct Upload {
  std::string path;
  bool is_new = false;  ///< no such file was there before
};

/// Keeps a photo that has no file of its own in Models::uploads(), for update_index.
/// `name` may start with folders, as in "eiffel/1.jpg"; without one the photo is named after its checksum.
/// No other photo is overwritten: if the name is taken, the checksum is added to it.
/// Throws UsageError for a name that cannot be used, and PhotoError for bytes that are no whole photo.
BOW_API Upload store_upload(const Models& models, std::string_view name, std::string_view bytes);

/// Whether the file lies in Models::uploads(), and not merely behind a link there.
BOW_API bool is_upload(const Models& models, const std::string& path);

}  // namespace bow
