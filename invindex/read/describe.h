#pragma once

#include "bow/invindex/info.h"
#include "bow/invindex/read/commit.h"

namespace bow {

IndexInfo describe_index(const Models& models, const Commit& commit,
                         Interface interface = Interface::kLibrary);

/// Advice to train again if the collection is too large for its vocabulary, or else nothing.
Message outgrown_advice(const Models& models, size_t photos, const Vocabulary& vocabulary);

}  // namespace bow
