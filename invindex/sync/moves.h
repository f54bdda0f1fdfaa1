#pragma once

#include "bow/invindex/format/manifest.h"
#include "bow/invindex/models.h"

namespace bow {

/// If the models folder is no longer where `manifest` was written, finds the largest folder around it whose
/// photos came along, and rewrites the paths under that folder. Photos that stayed behind keep theirs.
void follow_move(const Models& models, Manifest& manifest);

}  // namespace bow
