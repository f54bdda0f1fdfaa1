#pragma once

#include "bow/search/duplicates/comparison.h"
#include "bow/search/pairing/signature_table.h"

namespace bow {

struct LeadTo {
  MemberId other;
  Lead lead;
};

/// For each photo, the few others that may be versions of it, the likeliest first. It reads the index alone.
std::vector<std::vector<LeadTo>> find_leads(const Snapshot& snapshot, std::span<const ItemId> photos,
                                            const Monitor& monitor);

}  // namespace bow
