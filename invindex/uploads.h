#pragma once

#include "bow/invindex/models.h"

namespace bow {

/// Keeps a photo that has no file of its own in Models::uploads(), and returns its path, for update_index.
/// `name` may start with folders, as in "eiffel/1.jpg"; without one the photo is named after its checksum.
/// No other photo is overwritten: if the name is taken, the checksum is added to it.
/// Throws UsageError for a name that cannot be used, and PhotoError for bytes that are no whole photo.
std::string store_upload(const Models& models, std::string_view name, std::string_view bytes);

}  // namespace bow
