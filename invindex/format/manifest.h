#pragma once

#include <string>
#include <vector>

#include "bow/invindex/format/photo_source.h"

namespace bow {

/// A folder of photos that has moved together with the models.
struct Move {
  void apply(std::string& path) const;

  std::string from;
  std::string to;
};

struct SegmentRef {
  uint64_t id = 0;
  uint64_t stamp = 0;            ///< of its file when it was last known to be whole
  std::vector<LocalId> removed;  ///< ascending
  std::vector<Move> moves;       ///< since it was written, in order
};

/// The photos that are indexed with one vocabulary.
struct Generation {
  uint64_t vocabulary = 0;
  std::vector<SegmentRef> segments;
};

/// One commit of the index. All paths are absolute.
struct Manifest {
  std::string home;                   ///< where the models folder was
  std::vector<std::string> folders;   ///< what a build reads when it is given no photos
  std::vector<std::string> mounts;    ///< folders that may be unplugged
  std::vector<std::string> excluded;  ///< removed by name
  std::vector<std::string> lost;      ///< photos of damaged segments that have yet to be read again
  /// The first answers searches. After new training, a second grows until it can take over.
  std::vector<Generation> generations;
};

/// The bytes of a manifest file, and back. Reading throws DamageError with the cause alone.
std::string save_manifest(const Manifest& manifest);
Manifest parse_manifest(std::string_view file, const std::string& name);

}  // namespace bow
