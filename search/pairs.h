#pragma once

#include "bow/search/index.h"

namespace bow {

struct PairsOptions {
  size_t top = 20;
  bool verify = false;
};

Options options_of(PairsOptions& options);

struct Pair {
  std::string first;  ///< the path that sorts first
  std::string second;
  float score = 0;
  int inliers = 0;  ///< if it was verified
};

/// Each photo with its most similar ones, from the index alone. Each pair comes once, sorted by path.
std::vector<Pair> find_pairs(const Index& index, const PairsOptions& options, const Monitor& monitor = {});

/// The photos that confirmed pairs connect, largest group first.
std::vector<std::vector<std::string>> find_groups(const Index& index, PairsOptions options,
                                                  const Monitor& monitor = {});

/// The folder that names in a match list start from by default: the deepest that holds the indexed folders.
std::string default_root(const Index& index);

/// The rest of `path` after the folder `root`. Throws if it lies elsewhere.
std::string name_under(const std::string& path, const std::string& root);

/// As name_under, for COLMAP's match list of two names a line. Throws for a name that this cannot carry.
std::string colmap_name(const std::string& path, const std::string& root);

}  // namespace bow
