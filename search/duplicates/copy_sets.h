#pragma once

// Joining copies into sets, and choosing the keeper of each.

#include "bow/search/duplicates/leads.h"
#include "bow/search/duplicates/relations.h"

namespace bow {

/// Two or more photos that a chain of copies connects, in ascending order.
using CopySet = std::vector<MemberId>;

/// `leads` are those of find_leads.
std::vector<CopySet> join_copies(std::span<const std::vector<LeadTo>> leads, Relations& relations);

/// The best photo of each set. Afterwards, `relations` has compared it with every other member.
std::vector<MemberId> choose_keepers(std::span<const CopySet> sets, Relations& relations);

}  // namespace bow
