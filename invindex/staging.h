#pragma once

// Indexing on several machines that share a disk. Workers stage segments of their own, with no lock, and the
// next update_index publishes them all in one commit.

#include "bow/base/monitor.h"
#include "bow/invindex/write/writer.h"

namespace bow {

/// What new photos will be indexed with: the trained vocabulary, else the index's own, else the built-in one.
std::shared_ptr<const Vocabulary> target_vocabulary(const Models& models);

/// Indexes some of the paths from photos_to_index into a staged segment, and returns how many. Staging a
/// photo twice does no harm. One that cannot be read is left for update_index to report.
size_t stage_photos(const Models& models, const Vocabulary& vocabulary, std::span<const std::string> photos,
                    const Monitor& monitor = {});

/// The staged segments that are whole and have this vocabulary. Others are deleted.
std::vector<std::shared_ptr<const Segment>> staged_segments(const Models& models,
                                                            const Vocabulary& vocabulary);

/// Takes the staged segments into a generation, each path once, and commits. Returns the photos gained.
size_t publish_staged(Writer& writer, size_t generation);

}  // namespace bow
