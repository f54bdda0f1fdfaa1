#pragma once

#include "bow/base/io/envelope.h"
#include "bow/invindex/format/item_source.h"
#include "bow/invindex/format/places.h"

namespace bow {

/// Its version is the format of the index as a whole.
constexpr FileKind kManifestFile{"BOWINDEX", 2};

/// A file of the index.
struct FileRef {
  uint64_t id = 0;
  uint64_t stamp = 0;  ///< of the file when it was last known to be whole
};

struct SegmentRef {
  FileRef segment;
  FileRef file_table;            ///< with the id zero for the table that the segment holds
  std::vector<LocalId> removed;  ///< files, ascending
  /// From a manifest of format 1 alone: the folders that have moved since the segment was written, from and
  /// to.
  std::vector<std::pair<std::string, std::string>> moves = {};
};

/// The files that are indexed with one vocabulary.
struct Generation {
  uint64_t vocabulary = 0;
  uint32_t analysis = kAnalysisVersion;  ///< the version that it was begun with
  std::vector<SegmentRef> segments;
};

/// One commit of the index.
struct Manifest {
  uint32_t format = kManifestFile.version;  ///< of the file that it was read from
  std::string home;                         ///< where the models folder was
  Places places;
  /// The first answers searches. After new training, and during a rebuild, a second grows until it can take
  /// over.
  std::vector<Generation> generations;
};

/// The bytes of a manifest file, and back. Reading takes every format, and throws DamageError with the cause
/// alone.
std::string save_manifest(const Manifest& manifest);
Manifest parse_manifest(std::string_view file, const std::string& name);

}  // namespace bow
