#pragma once

#include "bow/base/api.h"
#include "bow/base/monitor.h"
#include "bow/invindex/models.h"

namespace bow {

/// Calls `on_change` at the start, and whenever files in the remembered folders have changed and come to
/// rest, until the monitor cancels it. `on_change` returns whether it has dealt with the change; if not, it
/// is called again.
///
/// It lists the folders, since no notification tells of network disks or of a drive that is plugged in. That
/// takes at most a twentieth of one core.
BOW_API void watch_folders(const Models& models, const std::function<bool()>& on_change,
                           const Monitor& monitor);

}  // namespace bow
