#pragma once

// Recognising a file or folder under another path, or on another drive.

#include "bow/invindex/format/places.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {

/// An even spread of `files`, few enough to be read in a moment.
std::vector<IndexedFile> sample_of(std::span<const IndexedFile> files);

/// A sample of `files`, which are `path` or lie in it.
std::vector<Witness> witnesses_among(std::span<const IndexedFile> files, const std::string& path);

/// The fingerprint of a file, or of a folder by its first photos outside the models folder.
Fingerprint fingerprint_on_disk(const std::string& path, const Models& models);

/// Whether the file at `path` has the witness's bytes.
bool has_bytes_of(const std::string& path, const Witness& witness);
/// Whether the file at `path` is the one that was indexed, or has its bytes.
bool is_at(const IndexedFile& file, const std::string& path);

/// How many of the fingerprint's witnesses are found under `path`, with their names and bytes.
size_t witnesses_at(const Fingerprint& fingerprint, const std::string& path);

/// Whether what was at `from` has been moved or copied to `to`: it is the same folder, or has most of its
/// photos. A namesake such as IMG_0001.JPG never counts, since the bytes are compared.
bool has_gone_to(const Fingerprint& fingerprint, const std::string& from, const std::string& to);

}  // namespace bow
