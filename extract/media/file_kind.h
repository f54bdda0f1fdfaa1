#pragma once

// Telling what a file holds by its name and its first bytes.

#include "bow/extract/media.h"

namespace bow {

/// In lower case, without its dot.
std::string extension_of(std::string_view name);

/// What the extension says, if it is that of a format that is read. Any TIFF counts as a photo.
std::optional<Kind> kind_by_name(std::string_view name);

/// What a file that starts with `head` holds, if it is read at all. The bytes count before the name, which
/// may be empty. A TIFF counts as a photo unless it has the name of a camera RAW.
std::optional<Kind> kind_by_head(std::string_view name, std::string_view head);

/// Whether the extension is that of a photo, camera RAW included.
bool has_photo_name(std::string_view path);

/// Whether the extension is that of a file that describes the photo or video of its name.
bool has_sidecar_name(std::string_view path);

/// Whether the name or the first bytes say that the file holds pictures, even in a format that is not read.
bool may_hold_pictures(const std::string& path);

/// The same, unless the name says that it is of none of these kinds. A TIFF may be a photo or a document.
bool may_be_wanted(const std::string& path, Kinds kinds);

}  // namespace bow
