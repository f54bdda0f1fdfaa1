#pragma once

#include "bow/invindex/update.h"
#include "bow/invindex/write/write_lock.h"

namespace bow {

/// Makes the changes of an update to the index itself.
using IndexUpdater = std::function<UpdateReport(const Update&)>;

/// Throws UsageError unless the update's id and labels make sense.
void check_labelling(const Update& update);

/// The name among the uploads of a photo that has an id. Each id has a folder of its own.
std::string upload_name_of_id(const std::string& id, const std::string& name);

/// Runs one update, and applies its ids and labels. An id passes to a new photo after the commit that adds
/// the new photo and before the commit that removes the old one, so it names one of the two after any kill.
UpdateReport update_with_labels(const WriteLock& lock, Update update, const IndexUpdater& apply,
                                const Monitor& monitor);

}  // namespace bow
