#pragma once

// Following the photos when the models folder is moved or copied.

#include "bow/invindex/read/snapshot.h"

namespace bow {

/// Where `path` is if it has moved with the models folder, which was at `home`.
std::string beside_models(const std::string& path, const std::string& home, const Models& models);

/// If the models folder is no longer at `home`, gives the folders and files that went along their new paths.
/// Those that stayed behind keep theirs. It writes nothing.
void follow_move(const std::string& home, const Models& models, Places& places,
                 std::span<Snapshot> generations);

}  // namespace bow
