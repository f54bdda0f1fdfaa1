#pragma once

#include "bow/invindex/update.h"
#include "bow/invindex/write/writer.h"

namespace bow {

/// Remembers the model that `update` names, once it has been seen to work. It refuses to replace another,
/// unless the index is rebuilt.
void choose_embedding(Writer& writer, const Update& update);

/// Gives the pictures of the first generation the embeddings that they lack, without extracting features
/// again, and drops those of any other model. It commits as it goes, and returns how many files it embedded.
size_t complete_embeddings(Writer& writer, const Monitor& monitor);

}  // namespace bow
