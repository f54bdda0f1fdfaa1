#pragma once

#include "bow/invindex/write/writer.h"

namespace bow {

/// The staged segments that are whole and have this vocabulary. Others are deleted.
std::vector<std::shared_ptr<const Segment>> staged_segments(const Models& models,
                                                            const Vocabulary& vocabulary);

/// Takes the staged segments into a generation, each path once, and commits. Returns the photos gained.
size_t publish_staged(Writer& writer, size_t generation);

}  // namespace bow
