#pragma once

// Keeping removed photos out, under whatever name they turn up.

#include <map>

#include "bow/invindex/sync/drives.h"

namespace bow {

/// Whether the exclusion is for an unplugged drive, and something else lies at its path now.
bool is_for_other_drive(const Exclusion& exclusion, const Places& places);

/// The paths that a scan leaves out before it knows which drives are plugged in.
PathSet likely_excluded(std::span<const Exclusion> exclusions);

struct ReviewedExclusions {
  std::vector<Exclusion> exclusions;
  PathSet paths;                             ///< those that are to be left out now
  std::map<std::string, std::string> moves;  ///< of removed things that were found under a new path
};

/// What one scan saw, for review_exclusions.
struct ScannedArea {
  const Places& places;  ///< as they were before the scan
  const PathSet& read;
  const FolderListing& listing;
  const Drives& drives;
  std::span<const IndexedFile> indexed;
};

/// Follows the exclusions that have moved, decides which hold at their paths, and brings their fingerprints
/// up to date.
ReviewedExclusions review_exclusions(const Models& models, const ScannedArea& area);

}  // namespace bow
