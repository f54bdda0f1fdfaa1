#pragma once

// Indexing on several machines that share a disk. Workers stage segments of their own, with no lock, and the
// next update_index publishes them all in one commit.

#include "bow/base/api.h"
#include "bow/base/monitor.h"
#include "bow/invindex/update.h"

namespace bow {

/// What new photos will be indexed with: the trained vocabulary, else the index's own, else the built-in one.
BOW_API std::shared_ptr<const Vocabulary> target_vocabulary(const Models& models);

/// Applies Update::rebuild, compact, kinds and embedding without reading any photo, so that photos_to_index
/// and the workers follow them.
BOW_API void begin_update(const Models& models, const Update& update, const Monitor& monitor = {});

/// Indexes some of the paths from photos_to_index into a staged segment, and returns how many. Staging a
/// photo twice does no harm. One that cannot be read whole is left for update_index to report.
BOW_API size_t stage_photos(const Models& models, const Vocabulary& vocabulary,
                            std::span<const std::string> photos, const Monitor& monitor = {});

}  // namespace bow
