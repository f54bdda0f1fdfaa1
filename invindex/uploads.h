#pragma once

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
Upload store_upload(const Models& models, std::string_view name, std::string_view bytes);

/// After an update has failed: deletes the new uploads that it did not commit, so that no later build adds
/// them.
void withdraw_uploads(const Models& models, std::span<const Upload> uploads);

}  // namespace bow
