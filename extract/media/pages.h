#pragma once

#include "bow/base/file_jobs.h"
#include "bow/extract/media/pictures.h"

namespace bow {

/// Runs `work` for the pages of a document in parallel, or for a photo, and then each Finish in order, until
/// `is_full`. A damaged page is left out, unless all are. Returns what is wrong with the file, if anything.
std::string for_each_page(
    const Pictures& pictures, const std::function<Finish(Position)>& work, const FileProgress& progress,
    const std::function<bool()>& is_full = [] { return false; });

}  // namespace bow
