#pragma once

#include "bow/invindex/sync/compare.h"
#include "bow/invindex/write/writer.h"

namespace bow {

/// The staged segments that are whole and have this vocabulary. Others are deleted.
std::vector<std::shared_ptr<const Segment>> staged_segments(const Models& models,
                                                            const Vocabulary& vocabulary);

/// The files of staged segments. Workers know no roots, so the paths are whole.
std::vector<IndexedFile> staged_files(std::span<const std::shared_ptr<const Segment>> segments,
                                      const Snapshot& generation);

/// Takes the files of staged segments that `changes` would have to read into a generation, and commits.
/// Returns how many of them are new to it.
size_t publish_staged(Writer& writer, size_t generation,
                      std::span<const std::shared_ptr<const Segment>> segments, const Changes& changes);

}  // namespace bow
