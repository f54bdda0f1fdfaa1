#pragma once

#include "bow/invindex/sync/compare.h"
#include "bow/invindex/update.h"
#include "bow/invindex/write/writer.h"

namespace bow {

struct Ingested {
  UpdateReport report;
  /// The files whose bytes are no usable photo, each with the checksum of those.
  std::map<std::string, uint64_t> refused;
  bool changed_nothing = false;
};

/// Makes `changes` to one generation, whose files are `indexed`. It commits as it goes, but leaves the last
/// commit to the caller. When it is cancelled it keeps the photos read so far.
Ingested ingest(Writer& writer, size_t generation, std::span<const IndexedFile> indexed,
                const Changes& changes, const Monitor& monitor);

}  // namespace bow
