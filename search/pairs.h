#pragma once

#include "bow/base/api.h"
#include "bow/search/index.h"

namespace bow {

struct PairsOptions {
  size_t top = 20;
  bool verify = false;
  std::string root = {};  ///< only the photos in this folder take part, and their names start from it
};

BOW_API Options options_of(PairsOptions& options);

struct Pair {
  std::string first;  ///< the path that sorts first
  std::string second;
  float score = 0;
  std::optional<int> inliers;  ///< if it was verified
};

/// Each photo with its most similar ones, from the index alone. Each pair comes once, sorted by path.
BOW_API std::vector<Pair> find_pairs(const Index& index, const PairsOptions& options,
                                     const Monitor& monitor = {});

/// The photos that confirmed pairs connect, largest group first.
BOW_API std::vector<std::vector<std::string>> find_groups(const Index& index, PairsOptions options,
                                                          const Monitor& monitor = {});

/// The pairs as COLMAP's matches_importer reads them.
struct MatchList {
  std::string text;
  size_t pairs = 0;
  std::string root;  ///< COLMAP's --image_path; by default the indexed folder
};

/// A photo whose name this format cannot carry is skipped.
BOW_API MatchList match_list(const Index& index, PairsOptions options, const Monitor& monitor = {});

}  // namespace bow
